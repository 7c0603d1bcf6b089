// What std::string lacks. Static, so that these names stay out of the programs that link us.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace cltour {

static inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

static inline std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n\v\f\r") + 1);
}

static inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

static inline bool is_beyond_ascii(char c) {
  return (c & 0x80) != 0;
}

/// True for the second and later bytes of a character in UTF-8.
static inline bool is_continuation_byte(char c) {
  return (c & 0xC0) == 0x80;
}

}  // namespace cltour
