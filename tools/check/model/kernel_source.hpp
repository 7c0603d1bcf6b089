// What a kernel's source shows about its parameters, beyond what the runtime says.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cltour::check {

/// Of several uses, the one that is listed last here counts.
enum class PointerUse { reads, unknown, writes };

/// It reads tokens and expands no macro, so all but the plain cases are `unknown`.
class KernelSource {
 public:
  /// Both texts must outlive this. `options` are those of the build, which may define macros.
  KernelSource(std::string_view source, std::string_view options);

  /// `to_numbers` says that the pointer's type has no member that could be an array.
  PointerUse use_of(std::string_view kernel, std::string_view parameter, bool to_numbers) const;

  /// What the source defines this name to be. The branches of an #if may give several types.
  std::vector<std::string> types_behind(std::string_view name) const;

 private:
  std::string_view at(std::size_t index) const { return index < code_.size() ? code_[index] : ""; }
  std::size_t after_brackets(std::size_t open) const;
  std::vector<std::string_view> calls_around(std::size_t index) const;
  bool declares_plainly(std::size_t open, std::size_t end, std::string_view parameter) const;
  PointerUse use_at(std::size_t index, bool to_numbers) const;

  std::vector<std::string_view> code_;    ///< The tokens outside directives.
  std::set<std::string_view> in_macros_;  ///< Every token of a #define or of the options.
  bool has_hidden_code_ = false;
};

}  // namespace cltour::check
