// The cells of a line of delimited text, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

using Cells = std::vector<std::string>;

/// A delimiter of ' ' stands for any run of spaces and tabs. Cells lose their quotes and padding.
Cells split_cells(std::string_view line, char delimiter);

/// `decimal_mark` is '.' or ','. The other of the two, a space or an apostrophe may stand between
/// groups of three digits.
std::optional<double> parse_cell(std::string_view cell, char decimal_mark);

/// Whether the cell reads as a number with either decimal mark.
bool is_number(std::string_view cell);

/// #N/A, #SPILL!, #NAME? and their like, in any language.
bool is_spreadsheet_error(std::string_view cell);

/// Whether the cell is a number or was meant as one, though mistyped or missing: 2x, $5, N/A,
/// #REF!.
bool is_meant_as_number(std::string_view cell);

/// Turns typographic spaces and dashes into ASCII. A no-break space between digits becomes
/// `between_digits`.
std::string with_plain_characters(std::string_view text, char between_digits);

}  // namespace cltour
