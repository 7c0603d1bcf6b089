#include "source_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "strings.hpp"

namespace cltour {
namespace {

bool is_beyond_ascii(char c) {
  return (c & 0x80) != 0;
}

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

std::string explain_look_alike(std::uint32_t code_point, char ascii) {
  return ascii == ' '
             ? fmt::format("U+{:04X} is an invisible character, not a plain space: retype it",
                           code_point)
             : fmt::format("U+{:04X} only looks like '{}': retype it in ASCII", code_point, ascii);
}

// We never learn which encoding a `legacy` file has. What matters is that in GBK and Shift-JIS the
// second byte of a character can be that of a backslash.
class LineScanner {
 public:
  explicit LineScanner(bool legacy) : legacy_(legacy) {}

  /// Adds a line. Returns true if the logical line goes on into the next.
  bool add(std::string line, LogicalLine& logical) {
    const std::size_t last = line.find_last_not_of(" \t");
    bool continued = last != std::string::npos && line[last] == '\\';
    const std::size_t tail = continued ? line.size() - last : 0;
    std::size_t i = 0;
    while (i + tail < line.size()) i += step(line, i, tail, logical);
    if (continued && legacy_ && place_ == Place::line_comment && i > 0 &&
        is_beyond_ascii(line[i - 1])) {
      line.resize(i);  // Or the comment would swallow the next line.
      continued = false;
    }
    logical.lines.push_back(std::move(line));
    if (!continued && place_ != Place::block_comment) place_ = Place::code;
    return continued || place_ == Place::block_comment;
  }

 private:
  enum class Place { code, literal, line_comment, block_comment };

  // Takes one character or token, and returns its length.
  std::size_t step(std::string& line, std::size_t i, std::size_t tail, LogicalLine& logical) {
    const std::string_view ahead = std::string_view(line).substr(i, line.size() - tail - i);
    if (place_ == Place::line_comment) return ahead.size();
    if (place_ == Place::block_comment) {
      if (!ahead.starts_with("*/")) return 1;
      place_ = Place::code;
      return 2;
    }
    if (place_ == Place::literal) {
      if (ahead[0] == quote_) place_ = Place::code;
      const bool unknown = legacy_ && is_beyond_ascii(ahead[0]);
      const bool second_byte = unknown && static_cast<unsigned char>(line[i + 1]) >= '@';
      const std::string_view taken = ahead.substr(0, ahead[0] == '\\' || second_byte ? 2 : 1);
      logical.rest += taken;
      return unknown ? spell_out(line, i, taken.size(), '\\') : taken.size();
    }
    if (ahead.starts_with("//") || ahead.starts_with("/*")) {
      place_ = ahead[1] == '/' ? Place::line_comment : Place::block_comment;
      logical.rest += ' ';
      return 2;
    }
    const std::size_t length = is_beyond_ascii(ahead[0]) ? mend(line, i, logical) : 1;
    if (line[i] == '"' || line[i] == '\'') {
      place_ = Place::literal;
      quote_ = line[i];
    }
    logical.rest += line.substr(i, length);
    return length;
  }

  // Mending an odd character keeps it from causing a dozen errors. Returns its new length.
  std::size_t mend(std::string& line, std::size_t i, LogicalLine& logical) const {
    const std::size_t number = logical.first + logical.lines.size();
    if (legacy_) {  // It may be part of a name, so make it one that the compiler takes.
      if (logical.odd_characters.empty()) {
        logical.odd_characters.push_back(
            {number, i, "this is not UTF-8: retype it in ASCII, or save the file as UTF-8", false});
      }
      return spell_out(line, i, 1, '_');
    }
    std::size_t bytes = 1;
    while (is_continuation_byte(line[i + bytes])) ++bytes;
    const char32_t code_point = code_points(line.substr(i, bytes))[0];
    if (const std::optional<char> ascii = ascii_for(code_point)) {
      logical.odd_characters.push_back({number, i, explain_look_alike(code_point, *ascii)});
      line.replace(i, bytes, bytes, ' ')[i] = *ascii;
    }
    return bytes;
  }

  // Replaces each of `count` bytes by the prefix and its value in octal. Returns the new length.
  static std::size_t spell_out(std::string& line, std::size_t i, std::size_t count, char prefix) {
    std::string spelled;
    for (const unsigned char byte : line.substr(i, count)) {
      spelled += fmt::format("{}{:03o}", prefix, byte);
    }
    line.replace(i, count, spelled);
    return spelled.size();
  }

  bool legacy_;
  Place place_ = Place::code;
  char quote_ = '"';
};

void split_directive(LogicalLine& logical) {
  std::string_view code = trim(logical.rest);
  if (code.starts_with('#')) {
    code = trim(code.substr(1));
    logical.directive = code.substr(0, code.find_first_of(" \t\"<(!"));
    code = trim(code.substr(logical.directive.size()));
  }
  logical.rest = std::string(code);
}

}  // namespace

std::vector<LogicalLine> logical_lines(std::vector<std::string>& lines) {
  const bool legacy = std::ranges::any_of(lines, [](const std::string& line) {
    return std::ranges::any_of(line, is_beyond_ascii) && code_points(line).empty();
  });
  std::vector<LogicalLine> result;
  LineScanner scanner(legacy);
  bool goes_on = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!goes_on) result.push_back({.first = i});
    goes_on = scanner.add(lines[i], result.back());
    if (legacy) std::ranges::replace_if(lines[i], is_beyond_ascii, '?');
  }
  for (LogicalLine& logical : result) split_directive(logical);
  return result;
}

}  // namespace cltour
