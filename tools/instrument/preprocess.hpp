// Expanding a program's macros and includes, just as its driver would.
#pragma once

#include <set>

#include "syntax.hpp"

namespace cltour::instrument {

/// The name that the source itself goes by.
constexpr const char* main_source = "<source>";

/// A build's options, sorted by who needs them.
struct Options {
  explicit Options(std::string_view text);

  std::vector<std::string> for_preprocessor;
  std::vector<std::string> for_twin;
  std::map<std::string, std::string> macros;

  bool has(std::string_view option) const { return std::ranges::count(for_twin, option) > 0; }
};

/// What a driver defines. It is asked with a probe, a program whose kernels' names are the answers.
class Dialect {
 public:
  /// Takes the questions that have been asked, and the names of the probes' kernels.
  Dialect(std::set<std::string> asked, const std::set<std::string>& answers);

  /// What the directives of these texts depend on, and has not been asked yet.
  std::set<std::string> questions_about(const std::vector<std::string>& texts,
                                        const Options& options) const;
  static std::string probe_for(const std::set<std::string>& questions);

  /// Directives that make Clang's macros the driver's.
  std::string definitions(const Options& options) const;
  /// Options that make Clang's language the driver's.
  std::vector<std::string> clang_options(const Options& options, unsigned address_bits) const;
  bool has_generic_space() const;
  /// What a twin needs, if it is to run in groups of over CLTOUR_LARGE_GROUP items.
  std::string options_for_large_groups() const;

 private:
  unsigned version() const;

  std::set<std::string> asked_;
  std::map<std::string, std::uint32_t> values_;  ///< Of each macro that is defined.
};

struct Preprocessed {
  std::string text;                 ///< It has markers for the original lines.
  std::vector<std::string> inputs;  ///< The source, and every file that it included.
  std::string error;
};

/// `headers` are those that clCompileProgram was given, by name.
Preprocessed preprocess(const std::string& source,
                        const std::map<std::string, std::string>& headers,
                        const std::string& definitions, std::vector<std::string> options);

}  // namespace cltour::instrument
