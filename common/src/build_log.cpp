#include "build_log.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "strings.hpp"

namespace cltour {
namespace {

struct RawDiagnostic {
  std::string_view severity;
  std::string_view file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::string_view message;
};

bool take_number(std::string_view& text, std::size_t& number) {
  if (!text.starts_with(':')) return false;
  const auto [end, failure] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (failure != std::errc()) return false;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return true;
}

void take_severity(std::string_view& text, std::string_view& severity) {
  for (const std::string_view name : {"fatal error: ", "error: ", "warning: ", "note: "}) {
    if (!text.starts_with(name)) continue;
    text.remove_prefix(name.size());
    severity = name.starts_with("fatal") ? "error" : name.substr(0, name.size() - 2);
    return;
  }
}

// PoCL writes "error: FILE:3:5: text"; the others write "FILE:3:5: error: text".
std::optional<RawDiagnostic> parse_log_line(std::string_view text) {
  RawDiagnostic found;
  take_severity(text, found.severity);
  for (std::size_t at = text.find(':'); at != std::string_view::npos; at = text.find(':', at + 1)) {
    std::string_view rest = text.substr(at);
    if (!take_number(rest, found.line) || !take_number(rest, found.column)) continue;
    const std::size_t end = rest.find(": ");  // Inside a macro, PoCL puts <Spelling=...> here.
    if (end == std::string_view::npos) break;
    found.file = text.substr(0, at);
    found.message = rest.substr(end + 2);
    if (found.severity.empty()) take_severity(found.message, found.severity);
    if (found.severity.empty()) break;
    return found;
  }
  return std::nullopt;
}

// The text that we handed over, as opposed to the runtime's own headers and command line.
bool is_our_text(std::string_view file) {
  if (file.starts_with('<')) return file == "<kernel>" || file == "<source>" || file == "<stdin>";
  return !file.ends_with(".h");
}

bool is_caret_line(std::string_view line) {
  return contains(line, "^") && line.find_first_not_of(" \t^~|") == std::string_view::npos;
}

// As many spaces as the text is wide. {fmt} knows that, since it pads by columns, not by bytes.
std::string spaces_under(std::string_view text) {
  const std::size_t field = 2 * text.size() + 1;
  return std::string(field + text.size() - fmt::formatted_size("{:{}}", text, field), ' ');
}

// The source line, and a caret under the byte at `offset`. Of a long line, only the part around it.
std::string excerpt(std::string_view line, std::size_t offset) {
  constexpr std::size_t reach = 120;
  std::size_t begin = offset > reach ? offset - reach : 0;
  std::size_t end = std::min(line.size(), offset + reach);
  while (begin > 0 && is_continuation_byte(line[begin])) --begin;
  while (end < line.size() && is_continuation_byte(line[end])) ++end;
  std::vector<std::string> gaps;  // Tabs stay tabs, so the caret lines up at any tab width.
  for (const std::string_view part : split(line.substr(begin, offset - begin), '\t')) {
    gaps.push_back(spaces_under(part));
  }
  return fmt::format("{}\n{}^\n", line.substr(begin, end - begin), fmt::join(gaps, "\t"));
}

void add_diagnostic(const RawDiagnostic& raw, const ExpandedSource& source, MappedLog& log) {
  const LineOrigin& origin = source.origins[std::min(raw.line, source.origins.size()) - 1];
  const SourceFile& file = source.files[origin.file];
  const std::string& line = file.lines[origin.line];
  const bool ours = !origin.error.empty();
  const std::size_t offset =
      std::min(ours ? origin.error_offset : std::max<std::size_t>(raw.column, 1) - 1, line.size());
  const std::string_view before = std::string_view(line).substr(0, offset);
  const auto extra_bytes = std::count_if(before.begin(), before.end(), is_continuation_byte);

  Diagnostic diagnostic{.severity = std::string(raw.severity),
                        .file = file.name,
                        .line = origin.line + 1,
                        .column = offset - static_cast<std::size_t>(extra_bytes) + 1,
                        .message = ours ? origin.error : std::string(raw.message),
                        .source_line = line};
  log.text +=
      fmt::format("{}:{}:{}: {}: {}\n{}", diagnostic.file, diagnostic.line, diagnostic.column,
                  diagnostic.severity, diagnostic.message, excerpt(line, offset));
  log.diagnostics.push_back(std::move(diagnostic));
}

}  // namespace

MappedLog map_build_log(std::string_view raw_log, const ExpandedSource& source) {
  MappedLog log;
  const std::vector<std::string_view> lines = split(raw_log, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::optional<RawDiagnostic> raw = parse_log_line(lines[i]);
    if (!raw || !is_our_text(raw->file) || raw->line == 0 || source.origins.empty()) {
      if (!trim(lines[i]).empty()) log.text.append(lines[i]).push_back('\n');
      continue;
    }
    add_diagnostic(*raw, source, log);
    // Ours replaces the runtime's own excerpt: the source, a caret, and perhaps a suggestion.
    if (i + 2 < lines.size() && is_caret_line(lines[i + 2])) {
      i += 2;
      if (i + 1 < lines.size() && lines[i + 1].starts_with(' ')) ++i;
    }
  }
  return log;
}

}  // namespace cltour
