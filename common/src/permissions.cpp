// Keeping other users out, with the standard library alone.
#include "cltour/files.hpp"
#include "paths.hpp"

namespace cltour {

namespace fs = std::filesystem;

bool create_private_folder(const fs::path& folder) {
  const fs::path path = as_utf8_path(folder);
  std::error_code failure;
  if (!fs::create_directory(path, failure)) return false;
  fs::permissions(path, fs::perms::owner_all, failure);
  // It was open for a moment, in which someone may have put a link into it.
  if (!failure && fs::is_empty(path, failure)) return true;
  fs::remove(path, failure);
  return false;
}

bool is_safe_from_others([[maybe_unused]] const fs::path& file) {
#ifdef _WIN32
  return true;
#else
  std::error_code failure;
  const fs::perms mode = fs::status(file, failure).permissions();
  if ((mode & (fs::perms::group_write | fs::perms::others_write)) != fs::perms::none) return false;
  // C++ cannot ask who owns a file. But only the owner may add to its permissions, even nothing.
  fs::permissions(file, fs::perms::none, fs::perm_options::add, failure);
  return !failure;
#endif
}

}  // namespace cltour
