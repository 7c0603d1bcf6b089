#include "support/report/text.hpp"

#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

namespace cltour {
namespace {

std::size_t width_of(char32_t c) {
  return utf8proc_charwidth(static_cast<utf8proc_int32_t>(c));
}

// What must stay on one line: a word or, since Chinese has no spaces, one wide character.
std::string_view first_word(std::string_view text) {
  std::string_view rest = text;
  if (width_of(take_character(rest)) < 2) {
    for (std::string_view next = rest; !next.empty() && next[0] != ' '; rest = next) {
      if (width_of(take_character(next)) == 2) break;
    }
  }
  return text.substr(0, text.size() - rest.size());
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t c = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &c);
  text.remove_prefix(bytes < 0 ? 1 : bytes);
  return bytes < 0 ? U'\uFFFD' : c;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text));
  return width;
}

std::string shortened(std::string_view text, std::size_t columns) {
  std::size_t width = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t kept = text.size() - rest.size();
    width += std::max<std::size_t>(width_of(take_character(rest)), 1);
    if (width > columns) return fmt::format("{}...", text.substr(0, kept));
  }
  return std::string(text);
}

std::string wrap(std::string_view prose, std::string_view label) {
  constexpr std::size_t width = 92;
  const std::size_t indent = display_width(label);
  std::string text(label);
  for (std::size_t column = indent; !prose.empty();) {
    std::string_view word = first_word(prose);  // With the space before it, if there is one.
    prose.remove_prefix(word.size());
    if (column > indent && column + display_width(word) > width) {
      text += '\n' + std::string(indent, ' ');
      column = indent;
      word = trim(word);
    }
    text += word;
    column += display_width(word);
  }
  return text + '\n';
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows,
                          std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), display_width(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || contains("_./+:,=-", std::string(1, static_cast<char>(c)));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cltour
