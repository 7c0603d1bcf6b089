// Files and folders that do not outlive their use, even if Ctrl-C ends the program.
#pragma once

#include <filesystem>

namespace cltour {

/// Removes whatever is at the path, with its contents.
class Temporary {
 public:
  explicit Temporary(std::filesystem::path path);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A new, empty folder.
struct TemporaryFolder : Temporary {
  TemporaryFolder();
};

}  // namespace cltour
