// Taking text apart, and fitting it into a terminal's columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Takes the first character off UTF-8 text. A byte of any other encoding gives U+FFFD.
char32_t take_character(std::string_view& text);

/// The columns that the text takes in a terminal, where East Asian characters take two.
std::size_t display_width(std::string_view text);

/// The whole characters that fit in the columns, and "..." if there are more.
std::string shortened(std::string_view text, std::size_t columns = 40);

/// Prose in lines that fit a terminal, indented under its label.
std::string wrap(std::string_view prose, std::string_view label = {});

/// Indented lines, with each column as wide as it needs. `alignment` has an 'l' or an 'r' for each.
std::string align_columns(const std::vector<std::vector<std::string>>& rows,
                          std::string_view alignment);

/// "16,000,148".
std::string with_commas(std::uint64_t number);

/// In quotes, if a shell would take it for more than one plain word.
std::string shell_word(const std::string& text);

/// "1 command", "2 commands".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace cltour
