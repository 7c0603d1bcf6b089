// One file of a kernel: as its author saved it, and as a driver can read it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

constexpr std::size_t max_source_mib = 16;

struct SourceFile {
  std::string name;                      ///< As its author would write it.
  std::vector<std::string> saved_lines;  ///< What a log quotes.
  std::vector<std::string> lines;        ///< What the driver gets, line for line.
  std::string remedy;                    ///< If it was converted: how its author can avoid that.
  std::size_t converted_line = 1;
  bool has_added_error = false;  ///< One of `lines` is an #error of ours.

  std::string text() const;
  std::filesystem::path folder() const;
};

SourceFile load_source_file(const std::filesystem::path& path);

/// What follows the # of a directive, or nothing.
std::string_view directive_in(std::string_view line);

/// The part of a directive that may name a file: in "a.h" or <a.h>, or for a macro, in QUOTE(a.h),
/// =a.h or a.h.
std::string_view file_name_in(std::string_view directive);

/// True for #include "a.h" and <a.h>. False for #include_next, and for a name in a macro.
bool is_plain_include(std::string_view directive);

bool is_line_directive(std::string_view line);

}  // namespace cltour
