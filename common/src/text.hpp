// Reading text as editors save it. Step 1 of building a program.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

/// A file's bytes. Throws an Error if it cannot be read or is larger than the limit.
std::string read_bytes(const std::filesystem::path& file, std::size_t max_mib);

/// UTF-8 with "\n" line ends and no BOM, from UTF-8, UTF-16, GBK, Shift-JIS or Windows-1252.
/// Throws an Error that names `file` if the bytes are not text.
std::string decode_text(std::string bytes, const std::string& file);

struct Character {
  char32_t code_point = 0;
  std::size_t bytes = 0;  ///< 0 if the text does not start with valid UTF-8.
};
Character first_character(std::string_view text);

/// The columns that UTF-8 text takes in a terminal, where East Asian characters take two.
std::size_t display_width(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

}  // namespace cltour
