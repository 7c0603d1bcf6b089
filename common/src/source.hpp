// From a file to the text and the options that the driver gets. Preprocessing is left to the
// driver: we evaluate nothing, and only look at which files a directive names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

// source_file.cpp: one file, as its author saved it and as a driver can read it.

constexpr std::size_t max_source_mib = 16;

struct SourceFile {
  std::string name;                      ///< As its author would write it.
  std::vector<std::string> saved_lines;  ///< What a log quotes.
  std::vector<std::string> lines;        ///< What the driver gets, line for line.
  std::string remedy;                    ///< If it was converted: how its author can avoid that.
  std::size_t converted_line = 1;
  bool has_added_error = false;           ///< One of `lines` is an #error of ours.
  std::set<std::filesystem::path> paths;  ///< Of a header: all that led to it.

  std::string text() const;
  std::filesystem::path folder() const;
};

SourceFile load_source_file(const std::filesystem::path& path);

/// What follows the # of a directive, or nothing.
std::string_view directive_in(std::string_view line);
/// The part that may name a file: of "a.h" or <a.h>, or for a macro, of QUOTE(a.h), =a.h or a.h.
std::string_view file_name_in(std::string_view directive);
/// True for #include "a.h" and <a.h>. False for #include_next, and for a name in a macro.
bool is_plain_include(std::string_view directive);
bool is_line_directive(std::string_view line);

// build_options.cpp

using Folders = std::vector<std::filesystem::path>;

struct BuildOptions {
  Folders include_folders;
  std::vector<std::string> others;
};

BuildOptions parse_build_options(const std::string& options);

// headers.cpp and include_limits.cpp

using Headers = std::map<std::filesystem::path, SourceFile>;  ///< By canonical path.

/// Every file that a directive or a -D names, at any depth.
Headers find_headers(const SourceFile& main, const BuildOptions& options);

/// Puts an #error where a header would include itself without end, and throws an Error if headers
/// without guards add up to more than the limit.
void limit_includes(SourceFile& main, Headers& headers);

// source.cpp

struct Source {
  std::string text, options;  ///< For the driver.
  SourceFile main;
  Headers headers;
  /// Holds converted copies of the headers, and links to folders whose names a driver would split.
  std::shared_ptr<const std::filesystem::path> scratch;

  /// The header that the driver knows by this name, or null.
  const SourceFile* header_named(std::string_view name) const;
};

Source prepare_source(const std::filesystem::path& file, const std::string& options);

}  // namespace cltour
