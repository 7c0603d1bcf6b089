// Files and folders, as the operating system has them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cltour {

std::filesystem::path executable_path();

/// A folder that ships with the programs, such as "kernels", found from the executable.
std::filesystem::path data_folder(const std::string& name);

/// The tour's folder under an XDG variable, or under its default in the home folder.
std::filesystem::path user_folder(const char* variable, const char* default_in_home);

/// Call it before OpenCL. Left to itself, Linux often runs all of PoCL's threads on one core for
/// the whole of a short job, which spoils timings. POCL_AFFINITY=0 in the environment overrides it.
void pin_pocl_threads();

/// Throws an Error if the text cannot be written, as on a full disk.
void write_standard_output(std::string_view text);

/// Replaces the file whole, or throws an Error and leaves it as it was.
void replace_file(const std::filesystem::path& file, std::string_view contents);

/// A new, empty folder that is removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cltour
