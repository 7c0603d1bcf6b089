// Paths that are not ASCII. Only Windows converts a path's characters, so elsewhere these do
// nothing.
#pragma once

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cltour {

/// MinGW's g++ 12 takes each byte of a char* for a character of its own. This joins them again.
static inline std::filesystem::path as_utf8_path(const std::filesystem::path& path) try {
  static const bool splits_characters = std::filesystem::path("\xC3\xA9").string() != "\xC3\xA9";
  if (!splits_characters) return path;
  const std::u32string units = path.u32string();
  if (std::ranges::any_of(units, [](char32_t unit) { return unit > 0xFF; })) return path;
  return std::u8string(units.begin(), units.end());
} catch (const std::runtime_error&) {  // They were not the bytes of UTF-8.
  return path;
}

/// Empty if the text can be no path, as one in another encoding cannot on Windows.
static inline std::filesystem::path path_from(std::string_view text) try {
  return as_utf8_path(text);
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace cltour
