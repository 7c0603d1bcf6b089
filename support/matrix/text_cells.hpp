// The cells of a line of delimited text, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

using Cells = std::vector<std::string>;

/// Stands for a no-break space between digits, which may group thousands or separate numbers.
constexpr char no_break_space = '\x1F';

/// A delimiter of ' ' stands for any run of spaces and tabs, and no_break_space for those too.
/// Cells lose their quotes and padding. There is at least one.
Cells split_cells(std::string_view line, char delimiter);

/// Without the semicolon with which MATLAB ends a row.
std::string_view without_row_end(std::string_view line);

/// How many cells are not empty, where the first of them is, and where they end.
std::size_t filled(const Cells& cells);
std::size_t filled_begin(const Cells& cells);
std::size_t filled_end(const Cells& cells);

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

/// Turns typographic spaces and dashes into ASCII, or into no_break_space.
std::string with_plain_characters(std::string_view text);

}  // namespace cltour
