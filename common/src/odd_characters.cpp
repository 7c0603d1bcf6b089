#include "odd_characters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>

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
  return std::ranges::all_of(split(text, '\n'), [](std::string_view line) {
    return std::ranges::none_of(line, is_beyond_ascii) || !code_points(line).empty();
  });
}

// In GBK and Shift-JIS, the second byte of a character can be that of a backslash.
std::string pass_over_unknown_bytes(std::string_view text) {
  std::string result;
  std::string_view closer;  // What ends the comment or the literal that we are in.
  for (std::string_view taken; !text.empty(); text.remove_prefix(taken.size())) {
    const bool unknown = is_beyond_ascii(text[0]);
    const bool in_literal = closer == "\"" || closer == "'";
    const bool is_mark = text.starts_with("*/")
                             ? closer == "*/"
                             : closer.empty() && (text.starts_with("//") || text.starts_with("/*"));
    const bool is_pair =
        unknown ? text.size() > 1 && (text[1] == '\\' || (in_literal && is_beyond_ascii(text[1])))
                : text[0] == '\\';
    taken = text.substr(0, is_mark || (is_pair && !closer.empty()) ? 2 : 1);
    if (unknown && closer.empty()) {  // It may be part of a name, so make it one.
      result += fmt::format("_{:02X}", static_cast<unsigned char>(text[0]));
    } else if (unknown && taken.ends_with('\\') &&
               (in_literal || trim(text.substr(2, text.find('\n') - 2)).empty())) {
      result.append(taken).append(in_literal ? "\\" : ".");
    } else {
      result += taken;
    }
    if (closer.empty()) {
      closer = taken == "//"                   ? "\n"
               : taken == "/*"                 ? "*/"
               : taken == "\"" || taken == "'" ? taken
                                               : "";
    } else if (taken == closer || (in_literal && taken == "\n")) {
      closer = "";
    }
  }
  return result;
}

LookAlike find_look_alike(std::string_view line) {
  line = line.substr(0, std::min(line.find("//"), line.find("/*")));
  bool quoted = false;
  for (std::size_t i = 0, bytes = 1; i < line.size(); i += std::exchange(bytes, 1)) {
    quoted = quoted != (line[i] == '"');
    while (i + bytes < line.size() && is_continuation_byte(line[i + bytes])) ++bytes;
    const std::uint32_t c =
        quoted || bytes == 1 ? 0 : code_points(line.substr(i, bytes)).c_str()[0];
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
