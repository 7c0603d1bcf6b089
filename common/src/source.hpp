// Step 2 of building a program. Preprocessing is left to the driver. We only look at what a file
// may include, to keep the driver from stumbling and to know the files that its log will name.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cltour {

struct SourceFile {
  std::string name;  ///< As its author would write it.
  std::string text;
  std::vector<std::string> lines = {""};
  std::vector<std::string> saved_lines;  ///< Before conversion, if the file is not UTF-8.
  std::string conversion;                ///< What a driver needs changed in it, if anything.
  std::size_t converted_line = 0;
  std::size_t expanded_size = 0;
  bool guarded = false;     ///< It has an #if or a #pragma once.
  bool is_endless = false;  ///< It includes itself, so `text` has an #error for that line.
};

struct Source {
  std::string text, options;  ///< For the driver.
  SourceFile main;
  std::map<std::filesystem::path, SourceFile> headers;  ///< By canonical path.
  /// The canonical path of each path that led to a header.
  std::map<std::filesystem::path, std::filesystem::path> spellings;
  /// Holds converted copies of the headers, and links to folders whose names a driver would split.
  std::shared_ptr<const std::filesystem::path> scratch;

  /// The header that the driver knows by this name, or null.
  const SourceFile* header_named(const std::string& name) const;
};

Source prepare_source(const std::filesystem::path& file, const std::string& options);

}  // namespace cltour
