// The headers that a kernel may read. Preprocessing is left to the driver, so we evaluate nothing,
// and take every file that a directive names.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "source_file.hpp"

namespace cltour {

struct Header {
  SourceFile file;
  std::set<std::filesystem::path> paths;  ///< All that led to it.
};

using Headers = std::map<std::filesystem::path, Header>;  ///< By canonical path.
using Folders = std::vector<std::filesystem::path>;

/// Looks beside each file, and in the folders. The options count too, since -D can name a header.
Headers find_headers(const SourceFile& main, const std::vector<std::string>& options,
                     const Folders& folders);

/// A driver may never finish with headers that have no guards. This puts an #error where one would
/// include itself, and throws an Error if they add up to more than the limit.
void limit_includes(SourceFile& main, Headers& headers);

}  // namespace cltour
