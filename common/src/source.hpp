// The text and the options that the driver gets for a file.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "headers.hpp"

namespace cltour {

struct Source {
  std::string text, options;
  SourceFile main;
  Headers headers;
  /// Holds converted copies of the headers, and links to folders whose names a driver would split.
  std::shared_ptr<const std::filesystem::path> scratch;

  /// The header that the driver knows by this name, or null.
  const SourceFile* header_named(std::string_view name) const;
};

Source prepare_source(const std::filesystem::path& file, const std::string& options);

}  // namespace cltour
