#include "includes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "source_lines.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

struct ParsedFile {
  std::size_t index = 0;
  std::vector<LogicalLine> lines;
  std::string guard;  ///< The macro that keeps it from being read twice, if it has one.
  bool pragma_once = false;
};

bool is_pragma_once(const LogicalLine& line) {
  return line.directive == "pragma" && line.rest == "once";
}

// The macro of an #ifndef / #define / #endif that encloses the whole file.
std::string include_guard(const std::vector<LogicalLine>& all_lines) {
  std::vector<const LogicalLine*> lines;
  for (const LogicalLine& line : all_lines) {
    if (!line.directive.empty() || !line.rest.empty()) lines.push_back(&line);
  }
  if (lines.size() < 3 || lines[0]->directive != "ifndef" || lines[1]->directive != "define" ||
      split(lines[1]->rest, ' ').front() != lines[0]->rest) {
    return {};
  }
  int depth = 0;
  for (const LogicalLine* line : lines) {
    if (line->directive.starts_with("if")) ++depth;
    if (line->directive.starts_with("el") && depth == 1) return {};
    if (line->directive == "endif" && --depth == 0 && line != lines.back()) return {};
  }
  return depth == 0 ? lines[0]->rest : "";
}

class Expander {
 public:
  explicit Expander(const std::vector<fs::path>& folders) : folders_(folders) {}

  ExpandedSource run(const fs::path& path) {
    expand(load(path));
    return std::move(source_);
  }

 private:
  const ParsedFile& load(const fs::path& path) {
    std::error_code unresolved;
    const fs::path real_path = fs::canonical(path, unresolved);
    const auto [entry, is_new] = parsed_.try_emplace(unresolved ? path : real_path);
    ParsedFile& file = entry->second;
    if (!is_new) return file;

    const std::string text = decode_text(read_bytes(path, max_source_mib), path.string());
    file.index = source_.files.size();
    source_.files.push_back({path.string(), {}});
    check_size(text.size(), static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')));
    for (const std::string_view line : split(text, '\n')) {
      source_.files.back().lines.emplace_back(line);
    }
    file.lines = logical_lines(source_.files.back().lines);
    file.pragma_once = std::any_of(file.lines.begin(), file.lines.end(), is_pragma_once);
    file.guard =
        file.pragma_once ? fmt::format("CLTOUR_ONCE_{}", file.index) : include_guard(file.lines);
    return file;
  }

  void expand(const ParsedFile& file) {
    if (std::count(defined_guards_.begin(), defined_guards_.end(), file.guard) > 0) return;
    if (!file.guard.empty()) defined_guards_.push_back(file.guard);
    open_files_.push_back(file.index);
    if (file.pragma_once) {
      emit("#ifndef " + file.guard, {file.index});
      emit("#define " + file.guard, {file.index});
    }
    std::vector<std::size_t> guards_at_branch;
    bool own_guard_is_next = !file.guard.empty() && !file.pragma_once;
    for (const LogicalLine& line : file.lines) {
      if (!(line.directive == "ifndef" && std::exchange(own_guard_is_next, false))) {
        follow_conditionals(line, guards_at_branch);
      }
      expand_line(file, line);
    }
    if (file.pragma_once) emit("#endif", {file.index});
    open_files_.pop_back();
  }

  // Only the compiler knows which branches are taken, so a guard defined inside a branch counts as
  // defined until that branch ends, and no longer.
  void follow_conditionals(const LogicalLine& line, std::vector<std::size_t>& guards_at_branch) {
    const std::string& directive = line.directive;
    if (directive.starts_with("if")) guards_at_branch.push_back(defined_guards_.size());
    if (directive == "undef") std::erase(defined_guards_, line.rest);
    if (guards_at_branch.empty() || !(directive.starts_with("el") || directive == "endif")) return;
    defined_guards_.resize(std::min(defined_guards_.size(), guards_at_branch.back()));
    if (directive == "endif") guards_at_branch.pop_back();
  }

  void expand_line(const ParsedFile& file, const LogicalLine& line) {
    for (const OddCharacter& found : line.odd_characters) {
      emit(found.is_error ? "#error" : "#warning",
           {file.index, found.line, found.message, found.offset});
    }
    const bool names_a_file = line.rest.starts_with('"') || line.rest.starts_with('<');
    if (line.directive == "include" && names_a_file) return include(file, line);
    const bool drop = is_pragma_once(line) || line.directive == "line";
    for (std::size_t i = 0; i < line.lines.size(); ++i) {
      emit(drop ? "" : line.lines[i], {file.index, line.first + i});
    }
  }

  void include(const ParsedFile& file, const LogicalLine& line) {
    // An #error, not an exception: the line may be inside an #if 0.
    const auto refuse = [&](const std::string& why) {
      emit("#error", {file.index, line.first, why, line.lines[0].find_first_of("\"<#")});
    };
    const std::size_t end = line.rest.find_first_of("\">", 1);
    if (end == std::string::npos) return refuse("the file's name is not closed");
    std::string name = line.rest.substr(1, end - 1);
    std::replace(name.begin(), name.end(), '\\', '/');
    const std::optional<fs::path> path = find(name, source_.files[file.index].name);
    if (!path) return refuse(fmt::format("cannot find '{}' beside this file or under -I", name));

    const ParsedFile& header = load(*path);
    // A file may enter itself once, in case a conditional ends it there.
    if (std::count(open_files_.begin(), open_files_.end(), header.index) > 1) {
      return refuse(fmt::format("'{}' includes itself without end: add an include guard", name));
    }
    if (open_files_.size() > max_include_depth) {
      return refuse(fmt::format("includes are nested more than {} deep", max_include_depth));
    }
    emit("", {file.index, line.first});
    expand(header);
  }

  std::optional<fs::path> find(const std::string& name, const fs::path& includer) const {
    std::vector<fs::path> folders{includer.parent_path()};
    folders.insert(folders.end(), folders_.begin(), folders_.end());
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored)) return folder / name;
    }
    return std::nullopt;
  }

  void emit(const std::string& line, LineOrigin origin) {
    source_.text.append(line).push_back('\n');
    source_.origins.push_back(std::move(origin));
    check_size(source_.text.size(), source_.origins.size());
  }

  void check_size(std::size_t bytes, std::size_t lines) const {
    if (bytes <= max_source_mib << 20 && lines <= max_source_lines) return;
    throw Error(Failure::bad_input,
                fmt::format("{} with its includes is past the limit of {} MiB or {} lines",
                            source_.files.front().name, max_source_mib, max_source_lines));
  }

  const std::vector<fs::path>& folders_;
  std::map<fs::path, ParsedFile> parsed_;
  std::vector<std::size_t> open_files_;
  std::vector<std::string> defined_guards_;  ///< Spares us expanding what the compiler would skip.
  ExpandedSource source_;
};

// Splits at spaces outside quotes, and keeps the quotes.
std::vector<std::string> option_words(const std::string& options) {
  std::vector<std::string> words(1);
  char quote = '\0';
  for (const char c : options) {
    if (c == quote) {
      quote = '\0';
    } else if (!quote && (c == '"' || c == '\'')) {
      quote = c;
    }
    if (quote || (c != ' ' && c != '\t' && c != '\n')) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace

ExpandedSource expand_includes(const fs::path& file, const std::vector<fs::path>& include_folders) {
  return Expander(include_folders).run(file);
}

BuildOptions split_build_options(const std::string& options) {
  BuildOptions result;
  std::vector<std::string> others;
  const std::vector<std::string> words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if ((words[i] == "-I" || words[i] == "-D") && i + 1 == words.size()) {
      throw Error(Failure::bad_input, fmt::format("the build option {} needs a value", words[i]));
    }
    if (words[i].starts_with("-I")) {
      std::string folder = words[i] == "-I" ? words[++i] : words[i].substr(2);
      if (folder[0] == '"' || folder[0] == '\'') folder = folder.substr(1, folder.size() - 2);
      result.include_folders.emplace_back(folder);
    } else {
      others.push_back(words[i] == "-D" ? "-D" + words[++i] : words[i]);
    }
  }
  result.for_compiler = fmt::format("{}", fmt::join(others, " "));
  return result;
}

}  // namespace cltour
