#include "source_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "text.hpp"

namespace cltour {
namespace {

// What the author meant by a character from a web page, a word processor or an input method.
std::optional<char> ascii_for(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) return static_cast<char>(c - 0xFF01 + '!');
  if (c == 0xA0 || c == 0xAD || c == 0x3000 || c == 0xFEFF || c == 0x2060) return ' ';
  if ((c >= 0x2000 && c <= 0x200F) || (c >= 0x2028 && c <= 0x202F)) return ' ';
  if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212) return '-';
  switch (c) {
    case 0x00D7:
      return '*';
    case 0x037E:
      return ';';
    case 0x2018:
    case 0x2019:
      return '\'';
    case 0x201C:
    case 0x201D:
      return '"';
    case 0x3001:
      return ',';
    case 0x3002:
      return '.';
    case 0x3010:
      return '[';
    case 0x3011:
      return ']';
    default:
      return std::nullopt;
  }
}

class LineScanner {
 public:
  /// Adds a line. Returns true if the logical line goes on into the next.
  bool add(std::string line, LogicalLine& logical) {
    const std::size_t last = line.find_last_not_of(" \t");
    const bool continued = last != std::string::npos && line[last] == '\\';
    const std::size_t end = continued ? last : line.size();
    for (std::size_t i = 0; i < end;) i += step(line, i, logical);
    logical.lines.push_back(std::move(line));
    if (!continued && place_ != Place::block_comment) place_ = Place::code;
    return continued || place_ == Place::block_comment;
  }

 private:
  enum class Place { code, literal, line_comment, block_comment };

  // Takes one character or token, and returns its length.
  std::size_t step(std::string& line, std::size_t i, LogicalLine& logical) {
    const std::string_view ahead = std::string_view(line).substr(i);
    if (place_ == Place::line_comment) return ahead.size();
    if (place_ == Place::block_comment) {
      if (!ahead.starts_with("*/")) return 1;
      place_ = Place::code;
      return 2;
    }
    if (place_ == Place::literal) {
      if (ahead[0] == quote_) place_ = Place::code;
      const std::size_t length = ahead[0] == '\\' ? 2 : 1;
      logical.rest += ahead.substr(0, length);
      return length;
    }
    if (ahead.starts_with("//") || ahead.starts_with("/*")) {
      place_ = ahead[1] == '/' ? Place::line_comment : Place::block_comment;
      logical.rest += ' ';
      return 2;
    }
    const auto [code_point, bytes] = first_character(ahead);
    if (const std::optional<char> ascii = ascii_for(code_point)) {
      logical.look_alikes.push_back({logical.first + logical.lines.size(), i, code_point});
      // Mending it keeps one pasted character from causing a dozen errors.
      line.replace(i, bytes, bytes, ' ');
      line[i] = *ascii;
    }
    if (line[i] == '"' || line[i] == '\'') {
      place_ = Place::literal;
      quote_ = line[i];
    }
    logical.rest += line[i];
    return 1;
  }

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

std::vector<LogicalLine> logical_lines(const std::vector<std::string>& lines) {
  std::vector<LogicalLine> result;
  LineScanner scanner;
  bool goes_on = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!goes_on) result.push_back({.first = i});
    goes_on = scanner.add(lines[i], result.back());
  }
  for (LogicalLine& logical : result) split_directive(logical);
  return result;
}

std::string explain_look_alike(char32_t code_point) {
  const char ascii = ascii_for(code_point).value_or(' ');
  const auto number = static_cast<std::uint32_t>(code_point);
  if (ascii == ' ') {
    return fmt::format("U+{:04X} is an invisible character, not a plain space: retype it", number);
  }
  return fmt::format("U+{:04X} only looks like '{}': retype it in ASCII", number, ascii);
}

}  // namespace cltour
