// Just enough of the C preprocessor's view of a file to tell code from comments and strings.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

/// A character that looks like ASCII and is not, found in code.
struct LookAlike {
  std::size_t line = 0;    ///< From 0.
  std::size_t offset = 0;  ///< In bytes, within the line.
  char32_t code_point = 0;
};

/// Lines that the preprocessor takes as one: joined by a backslash, or by a comment that spans
/// them.
struct LogicalLine {
  std::size_t first = 0;  ///< The first of its lines, from 0.
  /// Its lines for the compiler. Look-alikes are ASCII, and every other byte keeps its place.
  std::vector<std::string> lines;
  std::string directive;  ///< "include" for an #include; empty for ordinary code.
  std::string rest;       ///< What follows the directive, or all the code; with no comments.
  std::vector<LookAlike> look_alikes;
};

std::vector<LogicalLine> logical_lines(const std::vector<std::string>& lines);

/// The error message for a look-alike.
std::string explain_look_alike(char32_t code_point);

}  // namespace cltour
