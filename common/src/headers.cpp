#include "cltour/errors.hpp"
#include "paths.hpp"
#include "source.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_named(std::string_view directive, const SourceFile& includer,
                                  Folders folders) {
  const fs::path name = path_from(file_name_in(directive));
  if (name.empty()) return {};
  folders.insert(folders.begin(), includer.folder());
  std::vector<fs::path> found;
  for (const fs::path& folder : folders) {
    const fs::path path = folder / name;
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    if (fs::is_other(status) && directive.starts_with("include") && path != "/dev/null")
      throw Error(Failure::bad_input, path.string() + " is a device or a pipe, not a header");
    if (fs::is_regular_file(status)) found.push_back(path);
  }
  return found;
}

// A file that we cannot read may never be included. If it is, the driver reports our reason.
SourceFile load_header(const fs::path& path, std::string_view directive) {
  try {
    return load_source_file(path);
  } catch (const Error& error) {
    return {.name = path.string(),
            .saved_lines = {""},
            .lines = {std::string("#error ") + error.what()},
            .has_added_error = directive.starts_with("include")};
  }
}

}  // namespace

Headers find_headers(const SourceFile& main, const BuildOptions& options) {
  SourceFile macros{.name = main.name};
  for (const std::string& option : options.others) macros.lines.push_back("#define " + option);

  Headers headers;
  std::vector<const SourceFile*> files = {&main, &macros};
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const std::string& line : files[i]->lines) {
      const std::string_view directive = directive_in(line);
      for (const fs::path& path : files_named(directive, *files[i], options.include_folders)) {
        SourceFile& header = headers[fs::canonical(path)];
        if (header.paths.empty()) {
          header = load_header(path, directive);
          files.push_back(&header);
        }
        header.paths.insert(path);
      }
    }
  }
  return headers;
}

}  // namespace cltour
