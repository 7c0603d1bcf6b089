#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "source.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

// Empty if the text is not UTF-8.
std::u32string code_points(std::string_view text) try {
  return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
} catch (const std::runtime_error&) {
  return {};
}

// What the author meant by a character from a web page, a word processor or an input method.
std::optional<char> ascii_for(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) return static_cast<char>(c - 0xFF01 + '!');
  if (c == 0xA0 || c == 0xAD || c == 0x3000 || c == 0xFEFF || c == 0x2060) return ' ';
  if ((c >= 0x2000 && c <= 0x200F) || (c >= 0x2028 && c <= 0x202F)) return ' ';
  if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212) return '-';
  const std::u32string_view others =
      U"\u00D7\u037E\u2018\u2019\u201C\u201D\u3001\u3002\u3010\u3011";
  const std::string_view meant = "*;''\"\",.[]";
  const std::size_t index = others.find(c);
  return index < meant.size() ? std::optional(meant[index]) : std::nullopt;
}

}  // namespace

bool is_utf8(std::string_view text) {
  return std::ranges::none_of(text, is_beyond_ascii) || !code_points(text).empty();
}

OddCharacter find_odd_character(std::string_view line) {
  line = line.substr(0, std::min(line.find("//"), line.find("/*")));
  const bool utf8 = is_utf8(line);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (quoted || !is_beyond_ascii(line[i])) continue;
    if (!utf8) return {i, "this character is not ASCII: retype it, or save the file as UTF-8"};
    if (is_continuation_byte(line[i])) continue;
    std::size_t end = i + 1;
    while (end < line.size() && is_continuation_byte(line[end])) ++end;
    const std::uint32_t c = code_points(line.substr(i, end - i))[0];
    const std::optional<char> ascii = ascii_for(c);
    if (ascii == ' ')
      return {i,
              fmt::format("U+{:04X} is an invisible character, not a plain space: retype it", c)};
    if (ascii)
      return {i, fmt::format("U+{:04X} only looks like '{}': retype it in ASCII", c, *ascii)};
  }
  return {};
}

}  // namespace cltour
