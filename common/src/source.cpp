#include "source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "paths.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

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
    fs::remove_all(*folder, ignored);
    delete folder;
  });
  return *source.scratch;
}

bool uses_copies(const Source& source) {
  return std::ranges::any_of(source.headers, [](const auto& one) {
    return !one.second.remedy.empty() || one.second.has_added_error;
  });
}

// Where the driver is to find a header or a folder.
fs::path for_driver(const fs::path& path, Source& source) {
  if (uses_copies(source))
    return scratch_of(source) / fs::absolute(path).lexically_normal().relative_path();
  // A path from the root gets no drive letter: under Wine, the driver is a Linux library.
  return path.has_root_directory() ? path : fs::absolute(path);
}

// If one header was changed, all are copied, so that each finds the others where it expects them.
void copy_headers(Source& source) {
  for (const auto& [canonical, header] : source.headers) {
    for (const fs::path& path : header.paths) {
      const fs::path copy = for_driver(path, source);
      fs::create_directories(copy.parent_path());
      std::ofstream stream(copy, std::ios::binary);
      if (!(stream << header.text() << std::flush))
        throw Error(Failure::system, fmt::format("cannot write {}: set TMPDIR", copy.string()));
    }
  }
}

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

// The driver gets text, not a file, so it does not look beside the file. And PoCL would prefer a
// header in the current folder to ours.
std::string with_full_path(std::string line, const Folders& folders, Source& source) {
  const std::string_view name = file_name_in(directive_in(line));
  const auto folder = std::ranges::find_if(
      folders, [&](const fs::path& one) { return is_file(one / path_from(name)); });
  if (folder == folders.end()) return line;
  // An #include_next goes on only from a header that was found by -I.
  if (folder != folders.end() - 1 && !uses_copies(source)) return line;
  const std::string full = for_driver(*folder / path_from(name), source).generic_string();
  return line.replace(name.data() - line.data() - 1, name.size() + 2,
                      contains(full, "\"") ? '<' + full + '>' : '"' + full + '"');
}

// They would move PoCL's log off the lines of the file.
void drop_line_directives(SourceFile& file) {
  if (contains(file.text(), "__LINE__")) return;
  std::ranges::replace_if(file.lines, is_line_directive, "");
}

std::string text_for_driver(const Folders& folders, Source& source) {
  std::string text;
  for (const std::string& line : source.main.lines) {
    text += is_plain_include(directive_in(line)) ? with_full_path(line, folders, source) : line;
    text += '\n';
  }
  // NVIDIA's cache goes by the text alone, and would miss a change in a header.
  for (const auto& [path, header] : source.headers)
    text += fmt::format("// {}\n", std::hash<std::string>()(header.text()));
  return text;
}

// Whether some #include may find its header only by an -I for the main file's folder.
bool needs_own_folder(const Source& source) {
  const auto needs_it = [&source](const SourceFile& file) {
    return std::ranges::any_of(file.lines, [&](std::string_view line) {
      const std::string_view directive = directive_in(line);
      if (!is_plain_include(directive)) return contains(directive, "include");
      const fs::path name = path_from(file_name_in(directive));
      const bool looks_beside = contains(directive, "\"") || &file == &source.main;
      return is_file(source.main.folder() / name) &&
             !(looks_beside && is_file(file.folder() / name));
    });
  };
  return needs_it(source.main) ||
         std::ranges::any_of(source.headers, [&](const auto& one) { return needs_it(one.second); });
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

}  // namespace

const SourceFile* Source::header_named(std::string_view name) const {
  std::error_code absent;
  fs::path path = fs::canonical(path_from(name), absent);
  if (scratch && path.native().starts_with(scratch->native()))
    path = fs::canonical(path.native().substr(scratch->native().size()), absent);
  return headers.contains(path) ? &headers.at(path) : nullptr;
}

Source prepare_source(const fs::path& file, const std::string& options) {
  Source source{.main = load_source_file(as_utf8_path(file))};
  BuildOptions parsed = parse_build_options(options);
  Folders& folders = parsed.include_folders;
  folders.push_back(file.has_parent_path() ? as_utf8_path(file).parent_path() : ".");
  source.headers = find_headers(source.main, parsed);
  limit_includes(source.main, source.headers);
  if (uses_copies(source)) copy_headers(source);
  drop_line_directives(source.main);
  source.text = text_for_driver(folders, source);

  // A link has a new name each time, which defeats the driver's cache. So avoid a needless one.
  if (!needs_own_folder(source)) folders.pop_back();
  for (const std::string& option : parsed.others) source.options += option + ' ';
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (uses_copies(source)) fs::create_directories(folders[i] = for_driver(folders[i], source));
    source.options += "-I " + as_one_word(folders[i], std::to_string(i), source) + ' ';
  }
  return source;
}

}  // namespace cltour
