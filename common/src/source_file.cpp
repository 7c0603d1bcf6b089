#include <fmt/ranges.h>

#include <algorithm>

#include "cltour/files.hpp"
#include "paths.hpp"
#include "source.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

// In GBK and Shift-JIS, the second byte of a character can be that of a backslash. At the end of a
// comment it would swallow the next line, and in a string it would start an escape.
void protect_second_bytes(std::string& line) {
  const std::string_view text = trim(line);
  if (text.size() > 1 && text.back() == '\\' && is_beyond_ascii(text[text.size() - 2])) line += '.';
  for (std::size_t i = line.find('"'); i != std::string::npos && i + 1 < line.size(); ++i) {
    // Before an n it is more likely a real one, after a letter of Latin-1.
    if (is_beyond_ascii(line[i]) && line[++i] == '\\' && line[i + 1] != 'n') line.insert(++i, "\\");
  }
}

void use_forward_slashes(std::string& line) {
  const std::string_view name = file_name_in(directive_in(line));
  const auto start = line.begin() + (name.data() - line.data());
  std::replace(start, start + std::ssize(name), '\\', '/');
}

}  // namespace

std::string SourceFile::text() const {
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::filesystem::path SourceFile::folder() const {
  return path_from(name).parent_path();
}

SourceFile load_source_file(const std::filesystem::path& path) {
  SourceFile file{.name = path.string()};
  const std::string bytes = read_bytes(path, max_source_mib);
  const std::string text = decode_text(bytes, file.name);
  const bool utf8 = is_utf8(text);
  for (const std::string_view saved : split(text, '\n')) {
    file.saved_lines.emplace_back(saved);
    std::string& line = file.lines.emplace_back(saved);
    if (is_plain_include(directive_in(line))) use_forward_slashes(line);
    const bool had_backslashes = line != saved;
    if (!utf8) protect_second_bytes(line);
    if (line == saved || !file.remedy.empty()) continue;
    file.remedy = had_backslashes ? "write / for \\ in an #include" : "save it as UTF-8";
    file.converted_line = file.lines.size();
  }
  // UTF-16 has zero bytes, and old Windows tools end a file with a mark.
  if (bytes.find('\0') != std::string::npos || bytes.ends_with('\x1A'))
    file.remedy = "save it as UTF-8";
  return file;
}

std::string_view directive_in(std::string_view line) {
  if (trim(line).starts_with("/*") && contains(line, "*/")) line.remove_prefix(line.find("*/") + 2);
  return trim(line).starts_with('#') ? trim(trim(line).substr(1)) : "";
}

std::string_view file_name_in(std::string_view directive) {
  std::size_t start = directive.find_first_of("\"<");
  if (start == std::string_view::npos) start = directive.find_last_of("(= \t");
  const bool in_parentheses = start < directive.size() && directive[start] == '(';
  const std::string_view rest = directive.substr(start + 1);
  return rest.substr(0, rest.find_first_of(in_parentheses ? ")" : "\">"));
}

bool is_plain_include(std::string_view directive) {
  if (!directive.starts_with("include")) return false;
  const std::string_view rest = trim(directive.substr(7));
  return rest.find_first_of("\"<") == 0 && rest.find_first_of("\">", 1) != std::string_view::npos;
}

bool is_line_directive(std::string_view line) {
  return directive_in(line).starts_with("line ");
}

}  // namespace cltour
