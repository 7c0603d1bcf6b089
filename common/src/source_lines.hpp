// Just enough of the C preprocessor's view of a file to tell code from comments and strings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cltour {

/// A character in code that only looks like ASCII, or is in an unknown encoding.
struct OddCharacter {
  std::size_t line = 0;    ///< From 0.
  std::size_t offset = 0;  ///< In bytes, within the line.
  std::string message;
  bool is_error = true;
};

/// Lines that the preprocessor takes as one: joined by a backslash, or by a comment that spans
/// them.
struct LogicalLine {
  std::size_t first = 0;  ///< The first of its lines, from 0.
  /// Its lines for the compiler. Look-alikes are ASCII, padded to their old length.
  std::vector<std::string> lines;
  std::string directive;  ///< "include" for an #include; empty for ordinary code.
  std::string rest;       ///< What follows the directive, or all the code; with no comments.
  std::vector<OddCharacter> odd_characters;
};

/// If the lines are not UTF-8, their other bytes become '?', so that a log can show them.
std::vector<LogicalLine> logical_lines(std::vector<std::string>& lines);

}  // namespace cltour
