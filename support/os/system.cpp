#include "support/os/system.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

Error cannot_write(const fs::path& file, int cause) {
  return {Failure::system, fmt::format("cannot write {}: {}", file.string(), std::strerror(cause))};
}

// Returns 0, or the errno of the step that failed.
int write_whole(const fs::path& file, std::string_view contents, bool to_disk) {
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  if (!stream) return errno;
  const bool written =
      std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size() &&
      std::fflush(stream) == 0 && (!to_disk || fsync(fileno(stream)) == 0);
  const int cause = written ? 0 : errno;
  return std::fclose(stream) != 0 && written ? errno : cause;
}

}  // namespace

fs::path executable_path() {
  return fs::read_symlink("/proc/self/exe");
}

fs::path data_folder(const std::string& name) {
  // With links resolved, a build log names the file that the reader edits.
  return fs::weakly_canonical(executable_path().parent_path() / "../share/cltour" / name);
}

fs::path user_folder(const char* variable, const char* default_in_home) {
  const char* chosen = std::getenv(variable);
  const char* home = std::getenv("HOME");
  return (chosen && *chosen ? chosen : fs::path(home ? home : ".") / default_in_home) / "cltour";
}

void pin_pocl_threads() {
  setenv("POCL_AFFINITY", "1", 0);
}

void write_standard_output(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw cannot_write("standard output", errno);
}

void replace_file(const fs::path& file, std::string_view contents) {
  std::error_code failure;
  const fs::file_status old = fs::status(file, failure);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // A pipe or a terminal cannot be replaced.
    if (const int cause = write_whole(file, contents, false)) throw cannot_write(file, cause);
    return;
  }
  if (fs::exists(old) && access(file.c_str(), W_OK) != 0) throw cannot_write(file, errno);

  std::signal(SIGXFSZ, SIG_IGN);  // Past a size limit, fail here and clean up instead of dying.
  const fs::path target = fs::exists(old) ? fs::canonical(file) : file;
  const fs::path draft = target.parent_path() / fmt::format(".cltour-{}.tmp", getpid());
  int cause = write_whole(draft, contents, true);
  if (cause == 0 && fs::exists(old)) fs::permissions(draft, old.permissions(), failure);
  if (cause == 0 && std::rename(draft.c_str(), target.c_str()) != 0) cause = errno;
  if (cause == 0) return;
  fs::remove(draft, failure);
  throw cannot_write(file, cause);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = (fs::temp_directory_path() / "cltour-XXXXXX").string();
  if (!mkdtemp(name.data())) throw cannot_write(name, errno);
  path_ = fs::absolute(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cltour
