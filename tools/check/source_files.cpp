// A driver gets a program as text. This finds the file that the text came from.
#include <regex>

#include "faults.hpp"

namespace cltour::check {
namespace {

namespace fs = std::filesystem;

using Lines = std::vector<std::string_view>;

Lines lines_of(std::string_view text) {
  Lines lines = split(text, '\n');
  for (std::string_view& line : lines) line = trim(line);
  return lines;
}

std::string text_in(const fs::path& file) try {
  return fs::is_regular_file(file) ? decode_text(read_bytes(file, 16), file) : "";
} catch (const std::exception&) {
  return {};  // It is no source.
}

// Which of the source's own lines this is, going by any #line directives in it.
std::optional<std::size_t> index_in(const Lines& source, const SourceLine& wanted) {
  static const std::regex directive(R"re(#\s*(?:line)?\s+(\d{1,9})(?:\s+"(.*)")?.*)re");
  SourceLine here{"<source>", 1};
  for (std::size_t i = 0; i < source.size(); ++i, ++here.number) {
    std::cmatch parts;
    if (source[i].starts_with('#') && source[i].size() < 1000 &&
        std::regex_match(source[i].begin(), source[i].end(), parts, directive))
      here = {parts[2].matched ? parts.str(2) : here.file,
              static_cast<unsigned>(std::stoul(parts[1])) - 1};
    else if (here.file == wanted.file && here.number == wanted.number)
      return i;
  }
  return {};
}

// The search ends early in a huge folder, such as a home.
void add_kernel_files(const fs::path& folder, std::vector<fs::path>& files) {
  std::error_code error;
  int budget = 20'000;
  std::multimap<int, fs::path> by_depth;  // Of two copies, the nearer is the likelier.
  fs::recursive_directory_iterator entry(folder.empty() ? "." : folder,
                                         fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry) && --budget > 0; entry.increment(error)) {
    if (entry.depth() == 4 || entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    if (entry->path().extension() == ".cl" || entry->path().extension() == ".ocl")
      by_depth.emplace(entry.depth(), entry->path());
  }
  for (const auto& [depth, file] : by_depth) files.push_back(file);
}

std::vector<fs::path> candidates(const std::vector<std::string>& near) {
  std::vector<fs::path> files(near.begin(), near.end());
  add_kernel_files(".", files);
  for (const std::string& name : near) {
    std::error_code error;
    if (fs::is_directory(name, error)) add_kernel_files(name, files);
    if (fs::is_regular_file(name, error) && fs::path(name).has_parent_path())
      add_kernel_files(fs::path(name).parent_path(), files);
  }
  add_kernel_files(data_folder("kernels"), files);
  return files;
}

// How many lines around the two agree. A program may have put more text around the file's, and a
// host program's own lines have quotes around the source's.
std::size_t agreement(const Lines& source, std::size_t i, const Lines& file, std::size_t j) {
  const auto count = [&](int step) {
    std::size_t same = 0;
    for (std::size_t a = i, b = j; a < source.size() && b < file.size();
         a += step, b += step, ++same) {
      if (source[a] != file[b] && (source[a].empty() || !contains(file[b], source[a]))) break;
    }
    return same;
  };
  return count(1) == 0 ? 0 : count(1) + count(-1) - 1;
}

void look_for_file(const Lines& source, std::size_t index, const std::vector<std::string>& near,
                   SourceLine& line) {
  static std::map<std::vector<std::string>, std::vector<fs::path>> searches;
  if (!searches.contains(near)) searches[near] = candidates(near);
  std::size_t best = 0;
  for (const fs::path& file : searches[near]) {
    const std::string text = text_in(file);
    const Lines lines = lines_of(text);
    // Else it may only be a line that many kernels have.
    const std::size_t enough = std::min<std::size_t>(std::min(source.size(), lines.size()) / 2, 12);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::size_t same = agreement(source, index, lines, i);
      if (same <= best || same < enough) continue;
      best = same;
      line = {file.lexically_normal(), static_cast<unsigned>(i + 1), line.text};
    }
  }
}

}  // namespace

SourceLine find_source_line(const Json& reply, const Json& site,
                            const std::vector<std::string>& near) {
  if (site.empty()) return {};
  SourceLine line{site.at("file"), site.at("line"), site.at("code")};
  const Lines source = lines_of(reply.at("source").get_ref<const std::string&>());
  if (const std::optional<std::size_t> index = index_in(source, line)) {
    line.text = source[*index];
    if (line.file == "<source>") look_for_file(source, *index, near, line);
  } else if (const std::string header = text_in(line.file);
             line.number - 1 < lines_of(header).size()) {
    line.text = lines_of(header)[line.number - 1];
  }
  // A file under this folder goes by its short name.
  const fs::path relative = fs::path(line.file).lexically_relative(fs::current_path());
  if (!relative.empty() && !relative.string().starts_with("..")) line.file = relative;
  return line;
}

}  // namespace cltour::check
