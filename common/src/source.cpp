#include "source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <random>

#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "odd_characters.hpp"
#include "paths.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<fs::path>;

constexpr std::size_t max_mib = 16;
constexpr std::size_t max_depth = 200;  // As in the drivers' compilers.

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

// What follows the # of a directive, or nothing.
std::string_view directive_in(std::string_view line) {
  if (trim(line).starts_with("/*") && contains(line, "*/")) line.remove_prefix(line.find("*/") + 2);
  return trim(line).starts_with('#') ? trim(trim(line).substr(1)) : "";
}

// The file that a directive may name: "a.h" or <a.h>, or for a macro, QUOTE(a.h), =a.h or a.h.
std::string name_in(std::string_view text) {
  std::size_t start = text.find_first_of("\"<");
  if (start == std::string_view::npos) start = text.find_last_of("(= \t");
  const bool in_parentheses = start < text.size() && text[start] == '(';
  const std::string_view rest = text.substr(start + 1);
  return std::string(rest.substr(0, rest.find_first_of(in_parentheses ? ")" : "\">")));
}

// What follows the name in #include "a.h". Nothing for #include_next, or a name in a macro.
std::optional<std::string_view> after_plain_include(std::string_view directive) {
  if (!directive.starts_with("include")) return std::nullopt;
  const std::string_view rest = trim(directive.substr(7));
  const std::size_t end = rest.find_first_of("\">", 1);
  if (rest.find_first_of("\"<") != 0 || end == std::string_view::npos) return std::nullopt;
  return rest.substr(end + 1);
}

SourceFile load(const fs::path& path) {
  const std::string bytes = read_bytes(path, max_mib);
  const std::string text = decode_text(bytes, path.string());
  SourceFile file{.name = path.string(), .lines = {}};
  const bool utf8 = is_utf8(text);
  const std::string readable = utf8 ? text : pass_over_unknown_bytes(text);
  for (const std::string_view view : split(readable, '\n')) {
    std::string& line = file.lines.emplace_back(view);
    const auto name_end = static_cast<std::ptrdiff_t>(line.find_last_of("\">") + 1);
    if (directive_in(line).starts_with("include"))
      std::replace(line.begin(), line.begin() + name_end, '\\', '/');
  }
  if (!utf8) {
    for (const std::string_view line : split(text, '\n')) file.saved_lines.emplace_back(line);
  }
  file.text = fmt::format("{}", fmt::join(file.lines, "\n"));
  if (file.text != text) {
    file.converted_line =
        std::count(text.begin(), std::ranges::mismatch(text, file.text).in1, '\n');
    file.conversion = utf8 ? "write / for \\ in an #include" : "save it as UTF-8";
  }
  if (bytes.find('\0') != std::string::npos || bytes.ends_with('\x1A'))
    file.conversion = "save it as UTF-8";
  return file;
}

bool has_guard(const SourceFile& file) {
  return std::ranges::any_of(file.lines, [](std::string_view line) {
    return directive_in(line).starts_with("if") ||
           (contains(line, "ragma") && contains(line, "once"));
  });
}

// Whether the driver must obey this line whenever it reads the file, and looks beside the file.
bool always_includes(const SourceFile& file, std::string_view line) {
  if (file.guarded || !contains(line, "\"") || !after_plain_include(directive_in(line)))
    return false;
  const std::string_view before = std::string_view(file.text).substr(0, file.text.find(line));
  const bool in_comment = before.rfind("/*") + 1 > before.rfind("*/") + 1;
  return !in_comment;
}

// Loads every file that a directive may name. Returns how large the text is sure to grow. Each
// file of `chain` always includes the next, and the last one includes `file`.
std::size_t load_headers(SourceFile& file, const Folders& folders, Source& source,
                         std::size_t depth, std::vector<const SourceFile*> chain = {}) {
  std::size_t size = file.text.size();
  file.guarded = has_guard(file);
  chain.push_back(&file);
  for (const std::string_view line : file.lines) {
    const fs::path name = path_from(name_in(directive_in(line)));
    const bool includes = directive_in(line).starts_with("include");
    for (std::size_t i = 0; !name.empty() && depth <= max_depth && i <= folders.size(); ++i) {
      const fs::path path = (i == 0 ? path_from(file.name).parent_path() : folders[i - 1]) / name;
      std::error_code absent;
      if (includes && path != "/dev/null" && fs::is_other(fs::status(path, absent)))
        throw Error(Failure::bad_input, path.string() + " is a device or a pipe, not a header");
      if (!fs::is_regular_file(path, absent)) continue;
      const auto [entry, is_new] = source.headers.try_emplace(fs::canonical(path));
      SourceFile& header = entry->second;
      source.spellings[path] = entry->first;
      try {
        if (is_new) header = load(path);
      } catch (const Error&) {
        continue;  // It may never be included. If it is, the driver will complain.
      }
      const bool always = i == 0 && always_includes(file, line);
      if (always && std::ranges::count(chain, &header) > 0) {  // NVIDIA's compiler would hang.
        file.text.replace(file.text.find(line), line.size(),
                          "#error this file includes itself without end: add an include guard");
        file.is_endless = true;
      }
      if (is_new) {
        header.expanded_size =
            load_headers(header, folders, source, depth + 1, always ? chain : decltype(chain)());
      }
      if (includes && (is_new || !header.guarded)) size += header.expanded_size;
    }
    if (size > max_mib << 20) {
      throw Error(Failure::bad_input,
                  fmt::format("{} with its includes is past the limit of {} MiB", source.main.name,
                              max_mib));
    }
  }
  return size;
}

// Private, since the headers may be, and since the driver compiles whatever it finds there.
const fs::path& scratch_of(Source& source) {
  if (source.scratch) return *source.scratch;
  std::random_device random;
  const fs::path path = fs::temp_directory_path() / fmt::format("cltour-{}{}", random(), random());
  if (!create_private_folder(path)) {
    throw Error(Failure::system, fmt::format("cannot make a private folder in {}: set TMPDIR",
                                             path.parent_path().string()));
  }
  source.scratch.reset(new fs::path(fs::canonical(path)), [](const fs::path* folder) {
    std::error_code ignored;
    fs::remove_all(*std::unique_ptr<const fs::path>(folder), ignored);
  });
  return *source.scratch;
}

fs::path copy_of(const fs::path& path, Source& source) {
  return scratch_of(source) / fs::absolute(path).lexically_normal().relative_path();
}

// If one header was converted, all are copied, so that each finds the others where it expects them.
bool copy_converted_headers(Source& source) {
  if (std::ranges::all_of(source.headers, [](const auto& one) {
        return one.second.conversion.empty() && !one.second.is_endless;
      }))
    return false;
  for (const auto& [path, canonical] : source.spellings) {
    fs::create_directories(copy_of(path, source).parent_path());
    std::ofstream(copy_of(path, source), std::ios::binary) << source.headers.at(canonical).text;
  }
  return true;
}

// A path that starts with a slash gets no drive letter: under Wine, the driver is a Linux library.
fs::path in_full(const fs::path& path) {
  return path.has_root_directory() ? path : fs::absolute(path);
}

// PoCL splits an option at a space, however it is quoted, so it gets a link with a plain name.
// Where there can be no such link, as on most Windows machines, the specification allows quotes.
std::string as_one_word(const fs::path& folder, const std::string& link_name, Source& source) {
  const auto is_plain = [](const fs::path& path) {
    return path.string().find_first_of(" \t\"'") == std::string::npos;
  };
  if (is_plain(folder)) return folder.generic_string();
  const fs::path link = scratch_of(source) / link_name;
  std::error_code no_link;
  fs::create_directory_symlink(fs::absolute(folder), link, no_link);
  if (!no_link && is_plain(link)) return link.generic_string();
  return '"' + folder.generic_string() + '"';
}

// The driver gets text, not a file, so it does not look beside the file, which is the last of the
// folders. A header from there, or a converted one, is named in full: PoCL would otherwise prefer
// one in the current folder. Returns whether the driver must still search for any.
bool write_text(Source& source, const Folders& folders, bool converted) {
  bool searches = false;
  const bool uses_line = contains(source.main.text, "__LINE__");
  for (const std::string_view line : source.main.lines) {
    const std::string_view directive = directive_in(line);
    const std::optional<std::string_view> rest = after_plain_include(directive);
    const fs::path named = path_from(name_in(directive));
    const auto holds_it = [&](const fs::path& folder) {
      return source.spellings.contains(folder / named);
    };
    const auto folder = rest ? std::ranges::find_if(folders, holds_it) : folders.end();
    if (folder != folders.end() && (converted || folder + 1 == folders.end())) {
      const fs::path header = in_full(*folder / named);
      const std::string name = (converted ? copy_of(header, source) : header).generic_string();
      if (!contains(name, "\"")) {
        source.text += fmt::format("#include \"{}\"{}\n", name, *rest);
        continue;
      }
    }
    searches = searches || contains(directive, "include");
    // On PoCL, a #line would move the log off the lines of the file.
    source.text.append(directive.starts_with("line ") && !uses_line ? "" : line) += '\n';
  }
  return searches;
}

}  // namespace

const SourceFile* Source::header_named(const std::string& name) const {
  std::error_code absent;
  fs::path path = fs::canonical(path_from(name), absent);
  if (scratch && path.native().starts_with(scratch->native()))
    path = fs::canonical(path.native().substr(scratch->native().size()), absent);
  return headers.contains(path) ? &headers.at(path) : nullptr;
}

Source prepare_source(const fs::path& file, const std::string& options) {
  Source source{.main = load(file)};
  Folders folders;
  SourceFile macros{file.string()};  // A -D option may name a header too.
  const std::vector<std::string> words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool needs_value = words[i] == "-I" || words[i] == "-D";
    if (needs_value && ++i == words.size())
      throw Error(Failure::bad_input,
                  fmt::format("the build option {} needs a value", words.back()));
    const std::string word = (needs_value ? words[i - 1] : "") + words[i];
    if (word.starts_with("-I")) {
      const bool quoted = word[2] == '"' || word[2] == '\'';
      folders.push_back(path_from(quoted ? word.substr(3, word.size() - 4) : word.substr(2)));
    } else {
      source.options += word + ' ';
      macros.lines.push_back("#define " + word);
    }
  }
  folders.push_back(file.has_parent_path() ? file.parent_path() : ".");
  for (SourceFile* one : {&source.main, &macros}) load_headers(*one, folders, source, 0);
  const bool converted = copy_converted_headers(source);
  if (!write_text(source, folders, converted) && folders.size() == 1) folders.clear();

  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (converted) fs::create_directories(folders[i] = copy_of(folders[i], source));
    source.options += "-I " + as_one_word(folders[i], std::to_string(i), source) + ' ';
  }
  // NVIDIA's cache goes by the text alone, and would miss a change in a header.
  for (const auto& [path, header] : source.headers)
    source.text += fmt::format("// {}\n", std::hash<std::string>()(header.text));
  return source;
}

}  // namespace cltour
