// The runtime's log, mapped back to the author's files.
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "cltour/program.hpp"
#include "source.hpp"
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

// The driver saw only text, so it makes up a name for it: <kernel>, input.cl, 1, tempfile_a7.cl.
bool names_main_text(std::string_view file) {
  if (file.starts_with('<')) return contains("<kernel> <source> <stdin> <text>", file);
  const std::string_view name = file.substr(file.find_last_of("/\\") + 1);
  return name == "input.cl" || name.starts_with("tempfile") || !contains(name, ".");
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

void add_diagnostic(const RawDiagnostic& raw, const SourceFile& file, Build& build) {
  const std::size_t number = std::clamp<std::size_t>(raw.line, 1, file.saved_lines.size());
  std::string line = file.saved_lines[number - 1];
  // One pasted character causes several errors, none of which names it.
  const OddCharacter odd = raw.severity == "note" || trim(line).starts_with('#')
                               ? OddCharacter{}
                               : find_odd_character(line);
  if (!is_utf8(line)) std::ranges::replace_if(line, is_beyond_ascii, '?');

  const std::size_t offset = std::min(
      odd.message.empty() ? std::max<std::size_t>(raw.column, 1) - 1 : odd.offset, line.size());
  const std::string_view before = std::string_view(line).substr(0, offset);
  const Diagnostic found{.severity = std::string(raw.severity),
                         .file = file.name,
                         .line = number,
                         .column = offset - std::ranges::count_if(before, is_continuation_byte) + 1,
                         .message = odd.message.empty() ? std::string(raw.message) : odd.message,
                         .source_line = line};
  const std::string text = fmt::format("{}:{}:{}: {}: {}\n{}", found.file, found.line, found.column,
                                       found.severity, found.message, excerpt(line, offset));
  if (build.log.ends_with(text)) return;
  build.log += text;
  build.diagnostics.push_back(found);
}

void warn_of_conversion(const SourceFile& file, Build& build) {
  if (file.remedy.empty()) return;
  const std::string message =
      "this file was converted for the driver. To build it in your own program, " + file.remedy;
  add_diagnostic({"warning", "", file.converted_line, 1, message}, file, build);
}

}  // namespace

void map_build_log(const Source& source, bool has_prelude, Build& build) {
  const std::vector<std::string_view> lines = split(build.raw_log, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::optional<RawDiagnostic> raw = parse_log_line(lines[i]);
    const SourceFile* header = raw ? source.header_named(raw->file) : nullptr;
    const SourceFile& file = header ? *header : source.main;
    // Some logs obey a #line and some do not, so after one we cannot tell which line is meant.
    if (!raw || !(header || names_main_text(raw->file)) ||
        std::ranges::any_of(file.lines, is_line_directive)) {
      if (!trim(lines[i]).empty() && !lines[i].starts_with("In file included from "))
        build.log.append(lines[i]) += '\n';
      continue;
    }
    if (!header && has_prelude && raw->file != "<text>")
      raw->line -= std::min<std::size_t>(raw->line, 2);
    add_diagnostic(*raw, file, build);
    // Ours replaces the runtime's own excerpt: the source, a caret, and perhaps a suggestion.
    if (i + 2 < lines.size() && is_caret_line(lines[i + 2])) {
      i += 2;
      if (i + 1 < lines.size() && lines[i + 1].starts_with(' ')) ++i;
    }
  }
  warn_of_conversion(source.main, build);
  for (const auto& [path, header] : source.headers) warn_of_conversion(header, build);
}

}  // namespace cltour
