#include "support/matrix/text_cells.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_spreadsheet_error(std::string_view text) {
  for (const std::string_view error :
       {"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#WERT!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (text.starts_with(error)) return true;
  }
  // A column too narrow for its number is copied as ####.
  const std::size_t after_hashes = text.find_first_not_of('#');
  return text.starts_with("###") && after_hashes != nowhere &&
         contains(",;\t", text.substr(after_hashes, 1));
}

// 1,234,567: a first group that does not start with 0, then groups of three.
bool is_grouped(std::string_view whole_part, char mark) {
  const std::vector<std::string_view> groups = split(whole_part, mark);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::string_view group = groups[i];
    const bool right_length =
        i == 0 ? !group.empty() && group.size() <= 3 && group[0] != '0' : group.size() == 3;
    if (!right_length || !std::all_of(group.begin(), group.end(), is_digit)) return false;
  }
  return true;
}

std::optional<double> parse_unsigned(std::string_view text) {
  if (text.empty() || text[0] == '-') return std::nullopt;
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (failure != std::errc::result_out_of_range) return value;
  // Past a double at one end or the other. It must not turn into a true infinity.
  return std::min(std::strtod(std::string(text).c_str(), nullptr),
                  std::numeric_limits<double>::max());
}

}  // namespace

Cells split_cells(std::string_view line, char delimiter) {
  const auto ends_cell = [delimiter](char c) {
    return c == delimiter || (delimiter == ' ' && c == '\t');
  };
  Cells cells;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || !ends_cell(line[i]))) continue;
    std::string_view cell = trim(line.substr(start, i - start));
    start = i + 1;
    if (cell.empty() && delimiter == ' ') continue;
    if (cell.size() >= 2 && (cell[0] == '"' || cell[0] == '\'') && cell.back() == cell[0]) {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
  return cells;
}

std::string_view without_comment(std::string_view line) {
  const std::string_view start = trim(line);
  if (start.starts_with('%') || start.starts_with("//")) return {};
  const std::size_t hash = line.find('#');
  if (hash == nowhere || is_spreadsheet_error(line.substr(hash))) return line;
  const bool starts_a_word = hash == 0 || line[hash - 1] == ' ' || line[hash - 1] == '\t';
  return starts_a_word ? line.substr(0, hash) : line;
}

std::optional<double> parse_cell(std::string_view cell, char decimal_mark) {
  const double sign = cell.starts_with('-') ? -1 : 1;
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  std::optional<double> value;
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  if (decimal_mark == '.' && cell.find(',') == nowhere) {
    value = parse_unsigned(cell);
  } else {
    const std::size_t point = std::min(cell.find(decimal_mark), cell.size());
    const bool has_groups = cell.find(group_mark) != nowhere;
    if (cell.find(group_mark, point) != nowhere) return std::nullopt;
    if (has_groups && !is_grouped(cell.substr(0, point), group_mark)) return std::nullopt;
    std::string plain(cell);
    std::erase(plain, group_mark);
    std::replace(plain.begin(), plain.end(), ',', '.');
    value = parse_unsigned(plain);
  }
  return value ? std::optional(sign * *value) : std::nullopt;
}

bool is_number(std::string_view cell) {
  return parse_cell(cell, '.') || parse_cell(cell, ',');
}

bool looks_like_value(std::string_view cell) {
  if (is_number(cell) || is_spreadsheet_error(cell)) return true;
  const std::string word = lower_case(cell);
  for (const std::string_view missing : {"na", "n/a", "null", "none", "true", "false", "-", "?"}) {
    if (word == missing) return true;
  }
  const std::size_t first = cell.find_first_not_of("+-.,($\"'");
  // "3x5 matrix" is a title; "1 2x 3" is not.
  const std::size_t next_word = cell.find(' ') + 1;
  const bool has_words = next_word != 0 && next_word < word.size() && word[next_word] >= 'a';
  return first != nowhere && is_digit(cell[first]) && !has_words;
}

std::string with_plain_characters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::string_view from = text;
    const char32_t c = take_character(text);
    // The same spaces in Windows-1252, and the wide one in GBK and Shift-JIS.
    const bool legacy_pair = from.starts_with("\xA1\xA1") || from.starts_with("\x81\x40");
    if (legacy_pair) text.remove_prefix(1);
    if (c == 0xA0 || c == 0x202F || c == 0x3000 || from[0] == '\xA0' || legacy_pair) {
      plain += ' ';
    } else if (c == 0x2212) {
      plain += '-';
    } else if (c != 0xFEFF && c != 0x200B) {
      plain += c == 0xFFFD ? "\uFFFD" : from.substr(0, from.size() - text.size());
    }
  }
  return plain;
}

}  // namespace cltour
