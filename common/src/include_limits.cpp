// Includes that would never end. NVIDIA's compiler may not stop by itself.
#include <fmt/format.h>

#include <algorithm>

#include "cltour/errors.hpp"
#include "paths.hpp"
#include "source.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

constexpr std::size_t max_depth = 200;  // As in the drivers' compilers.

bool is_guard(std::string_view line) {
  return directive_in(line).starts_with("if") ||
         (contains(line, "ragma") && contains(line, "once"));
}

struct Expansion {
  Headers& headers;
  std::vector<const SourceFile*> open_files;
  std::map<const SourceFile*, std::size_t> known_sizes;

  // The header that an #include "a.h" finds beside the file, where every driver looks first.
  SourceFile* included_by(const SourceFile& file, std::string_view directive) const {
    if (!is_plain_include(directive) || !contains(directive, "\"")) return nullptr;
    std::error_code absent;
    const auto found = headers.find(
        std::filesystem::canonical(file.folder() / path_from(file_name_in(directive)), absent));
    return found == headers.end() ? nullptr : &found->second;
  }

  // With the includes that the driver is sure to obey. What follows a guard is the driver's affair.
  std::size_t size_of(SourceFile& file) {
    if (known_sizes.contains(&file)) return known_sizes.at(&file);
    if (open_files.size() > max_depth) return 0;
    std::size_t size = file.text().size();
    known_sizes[&file] = 0;  // A guarded file counts once.
    if (std::ranges::any_of(file.lines, is_guard)) return size;

    open_files.push_back(&file);
    bool in_comment = false;
    for (std::string& line : file.lines) {
      SourceFile* header = in_comment ? nullptr : included_by(file, directive_in(line));
      if (contains(line, "/*") || contains(line, "*/"))
        in_comment = line.rfind("/*") + 1 > line.rfind("*/") + 1;
      if (std::ranges::count(open_files, header) > 0) {
        line = "#error this file includes itself without end: add an include guard";
        file.has_added_error = true;
      } else if (header) {
        size += size_of(*header);
      }
      if (size > max_source_mib << 20) {
        throw Error(Failure::bad_input,
                    fmt::format("{} with its includes is past the limit of {} MiB", file.name,
                                max_source_mib));
      }
    }
    open_files.pop_back();
    return known_sizes[&file] = size;
  }
};

}  // namespace

void limit_includes(SourceFile& main, Headers& headers) {
  Expansion expansion{headers};
  expansion.size_of(main);
  for (auto& [path, header] : headers) expansion.size_of(header);
}

}  // namespace cltour
