#include "support/matrix/text_cells.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <utility>

#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

// 1,234,567: a first group that does not start with 0, then groups of three.
bool is_grouped(std::string_view whole_part, char mark) {
  const std::vector<std::string_view> groups = split(whole_part, mark);
  return !groups[0].empty() && groups[0][0] != '0' &&
         std::ranges::all_of(groups, [&](const auto& group) {
           return group.find_first_not_of(digits) == nowhere &&
                  (group.size() == 3 || (&group == &groups[0] && group.size() < 3));
         });
}

bool is_filled(const std::string& cell) {
  return !cell.empty();
}

// Takes the character off the text, if that starts with it.
bool consume(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view after_padding(std::string_view text, char delimiter) {
  while (!text.starts_with(delimiter) && (consume(text, ' ') || consume(text, '\t'))) continue;
  return text;
}

// Takes a cell off the line, and leaves the delimiter. A cell in quotes may hold delimiters, and
// quotes too: those should be doubled, but only one at the cell's end closes it.
std::string take_cell(std::string_view& line, char delimiter) {
  line = after_padding(line, delimiter);
  std::string cell;
  if (!consume(line, '"')) {
    cell = line.substr(0, line.find(delimiter));
    line.remove_prefix(cell.size());
    return cell;
  }
  while (!line.empty()) {
    const char c = line[0];
    line.remove_prefix(1);
    if (c == '"' && !consume(line, '"')) {
      const std::string_view next = after_padding(line, delimiter);
      if (next.empty() || next[0] == delimiter) {
        line = next;
        break;
      }
    }
    cell += c;
  }
  return cell;
}

}  // namespace

Cells split_cells(std::string_view line, char delimiter) {
  std::string text(delimiter == ';' ? line : without_row_end(line));
  if (delimiter == no_break_space) std::ranges::replace(text, std::exchange(delimiter, ' '), ' ');
  if (delimiter == ' ') std::ranges::replace(text, '\t', ' ');
  Cells cells;
  std::string_view rest = text;
  do {
    const std::string whole = take_cell(rest, delimiter);
    std::string_view cell = trim(whole);
    if (cell.size() > 1 && cell[0] == '\'' && cell.back() == '\'')
      cell = cell.substr(1, cell.size() - 2);
    cells.emplace_back(cell);
  } while (consume(rest, delimiter));
  if (delimiter == ' ') std::erase(cells, "");
  for (std::string& cell : cells) std::ranges::replace(cell, no_break_space, ' ');
  if (cells.empty()) cells.emplace_back();
  return cells;
}

std::string_view without_row_end(std::string_view line) {
  return line.substr(0, line.find_last_not_of("; ") + 1);
}

std::size_t filled(const Cells& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

std::size_t filled_begin(const Cells& cells) {
  return std::ranges::find_if(cells, is_filled) - cells.begin();
}

std::size_t filled_end(const Cells& cells) {
  return cells.rend() - std::find_if(cells.rbegin(), cells.rend(), is_filled);
}

std::optional<double> parse_cell(std::string_view cell, char decimal_mark) {
  const double sign = cell.starts_with('-') ? -1 : 1;
  std::string plain(cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0));
  if (const std::size_t mark = plain.find_first_of(decimal_mark == '.' ? ", '" : ". '");
      mark != nowhere) {
    const std::size_t point = plain.find(decimal_mark);
    const char group_mark = plain[mark];
    if (plain.find(group_mark, point) != nowhere || !is_grouped(plain.substr(0, point), group_mark))
      return std::nullopt;
    std::erase(plain, group_mark);
  }
  if (decimal_mark == ',' && contains(plain, ".")) return std::nullopt;
  std::ranges::replace(plain, decimal_mark, '.');

  double value = 0;
  const auto [end, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (plain.empty() || plain[0] == '-' || end != plain.data() + plain.size()) return std::nullopt;
  if (failure != std::errc::result_out_of_range) return sign * value;
  // Past a double at one end or the other. It must turn into neither a true infinity nor a true
  // zero.
  using Double = std::numeric_limits<double>;
  return sign * std::clamp(std::strtod(plain.c_str(), nullptr), Double::min(), Double::max());
}

bool is_number(std::string_view cell) {
  return parse_cell(cell, '.') || parse_cell(cell, ',');
}

bool is_spreadsheet_error(std::string_view cell) {
  const bool shouts =
      cell.starts_with('#') && cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == nowhere;
  return shouts && (cell.find_first_of("!?/_") != nowhere || cell == "#NV");
}

bool is_meant_as_number(std::string_view cell) {
  const std::string word = " " + lower_case(cell) + " ";
  // A column too narrow for its number is copied as ####.
  if (is_number(cell) || is_spreadsheet_error(cell) || cell.starts_with("###") ||
      cell.starts_with("Err:") || (contains(cell, "$") && digits.find(cell.back()) != nowhere) ||
      (!cell.empty() &&
       contains(" na | n/a | null | none | <na> | true | false | - | -- | ? | ∞ | -∞ ", word))) {
    return true;
  }
  // Otherwise its first letter or digit decides. Two bytes of a legacy encoding may be a letter.
  while (!cell.empty() && !cell.starts_with("\uFFFD\uFFFD")) {
    const char category = utf8proc_category_string(static_cast<int>(take_character(cell)))[0];
    if (category == 'L' || category == 'N') return category == 'N';
  }
  return false;
}

std::string with_plain_characters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::string_view from = text;
    const char32_t c = take_character(text);
    // A file that is not UTF-8 has the same characters as these bytes.
    const bool wide_space = from.starts_with("\xA1\xA1") || from.starts_with("\x81\x40");
    const bool dash = from[0] == '\x96' && !plain.ends_with("\uFFFD") &&
                      text.substr(0, 1).find_first_of(digits) == 0;
    if (c == 0xA0 || c == 0x202F || c == 0x2009 || from[0] == '\xA0') {
      const bool inside = !plain.empty() && digits.find(plain.back()) != nowhere &&
                          text.substr(0, 1).find_first_of(digits) == 0;
      plain += inside ? no_break_space : ' ';
    } else if (c == 0x3000 || wide_space) {
      plain += ' ';
      if (wide_space) text.remove_prefix(1);
    } else if (c == 0x2212 || (c >= 0x2010 && c <= 0x2015) || c == 0xFF0D || dash) {
      plain += '-';
    } else if (c != 0xFEFF && c != 0x200B) {
      plain += c == 0x2019   ? "'"
               : c == 0xFFFD ? "\uFFFD"
                             : from.substr(0, from.size() - text.size());
    }
  }
  return plain;
}

}  // namespace cltour
