// The file in which a process leaves what it saw for the launcher.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sites.hpp"

namespace cltour::intercept {

class JournalFile {
 public:
  /// Makes an empty file, named for the process's ID, in the folder that the variable names.
  explicit JournalFile(const char* folder_variable);

  /// Adds zeros to the file and maps them, so that no crash can lose what is stored there. All
  /// sizes but the last must be whole pages.
  void* extend(std::size_t size);

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::size_t size_ = 0;
  bool has_failed_ = false;
};

/// Each return address as a file and an offset in it, which is what find_call_site() takes.
nlohmann::json frames_of(const Site& site);

/// The record on one line. The program's text in it need not be valid UTF-8.
std::string as_text(const nlohmann::json& record);

}  // namespace cltour::intercept
