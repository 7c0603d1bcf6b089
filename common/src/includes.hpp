// Step 2 of building a program: one text for the compiler, and where each of its lines came from.
// Runtimes disagree about -I and #line, so we use neither.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace cltour {

constexpr std::size_t max_source_mib = 16;  ///< For one file, and for the expanded text.
constexpr std::size_t max_source_lines = 1'000'000;
constexpr std::size_t max_include_depth = 200;

struct SourceFile {
  std::string name;
  std::vector<std::string> lines;
};

struct LineOrigin {
  std::size_t file = 0;  ///< An index into ExpandedSource::files.
  std::size_t line = 0;  ///< From 0.
  /// For an #error or #warning of ours: its message, and the byte of the line that it is about.
  std::string error;
  std::size_t error_offset = 0;
};

struct ExpandedSource {
  std::string text;
  std::vector<SourceFile> files;
  std::vector<LineOrigin> origins;  ///< One for each line of `text`.
};

ExpandedSource expand_includes(const std::filesystem::path& file,
                               const std::vector<std::filesystem::path>& include_folders);

struct BuildOptions {
  std::vector<std::filesystem::path> include_folders;
  std::string for_compiler;
};

/// Takes the -I options out. A folder with spaces stands in quotes.
BuildOptions split_build_options(const std::string& options);

}  // namespace cltour
