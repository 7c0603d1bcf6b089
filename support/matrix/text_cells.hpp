// The cells of a line of delimited text, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

using Cells = std::vector<std::string_view>;

/// A delimiter of ' ' stands for any run of spaces and tabs. Cells lose their quotes and padding.
Cells split_cells(std::string_view line, char delimiter);

/// The line up to its comment, which starts with #, or with % or // at the start of the line.
/// A spreadsheet's error, such as #N/A, is a cell and not a comment.
std::string_view without_comment(std::string_view line);

/// `decimal_mark` is '.' or ','. The other of the two may stand between groups of three digits.
std::optional<double> parse_cell(std::string_view cell, char decimal_mark);

/// Whether the cell reads as a number with either decimal mark.
bool is_number(std::string_view cell);

/// Whether the cell was meant as a value, though it may be mistyped or missing: 2x, N/A, #REF!.
bool looks_like_value(std::string_view cell);

/// Turns no-break spaces and typographic minus signs into ASCII.
std::string with_plain_characters(std::string_view text);

}  // namespace cltour
