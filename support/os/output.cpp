#include "support/os/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <exception>

#include "support/os/system.hpp"
#include "support/os/temporary.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

std::exception_ptr stream_failure;

Error cannot_write(const fs::path& file) {
  return errno_error("cannot write " + file.string());
}

bool write_all(std::FILE* stream, std::string_view contents) {
  return std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size() &&
         std::fflush(stream) == 0;
}

void write_to_stream(std::FILE* stream, const fs::path& name, std::string_view contents) {
  if (write_all(stream, contents) || stream_failure) return;
  stream_failure = errno == EPIPE
                       ? std::make_exception_ptr(BrokenPipe(Failure::system, "broken pipe"))
                       : std::make_exception_ptr(cannot_write(name));
}

bool write_file(const fs::path& file, const char* mode, std::string_view contents) {
  std::FILE* stream = std::fopen(file.c_str(), mode);
  if (!stream) return false;
  const bool written = write_all(stream, contents) &&
                       (fsync(fileno(stream)) == 0 || errno == EINVAL);  // A pipe has no disk.
  return std::fclose(stream) == 0 && written;
}

// The end of a chain of links, which need not exist yet. One in /proc stands for an open
// descriptor.
fs::path follow_links(fs::path file) {
  std::error_code failure;
  for (int hops = 0; hops < 40 && fs::is_symlink(file, failure); ++hops) {
    if (fs::canonical(fs::absolute(file).parent_path()).string().starts_with("/proc/")) break;
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

}  // namespace

void outlive_standard_streams() {
  // Else the next file to be opened would get the stream's number, and all that is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH | O_CLOEXEC);
  }
  // A handler ends at exec, which ignoring the signal would not.
  if (std::signal(SIGPIPE, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
}

void write_standard_output(std::string_view text) {
  write_to_stream(stdout, "standard output", text);
}

void write_standard_error(std::string_view text) {
  write_all(stderr, text);
}

void check_standard_streams() {
  if (stream_failure) std::rethrow_exception(stream_failure);
}

bool would_overwrite(const fs::path& output, const fs::path& file) {
  std::error_code absent;
  const fs::path first = follow_links(output), second = follow_links(file);
  if (fs::is_symlink(first, absent) && fs::is_symlink(second, absent)) return false;
  if (fs::exists(first, absent))
    return fs::is_regular_file(first, absent) && fs::equivalent(first, second, absent);
  const fs::path name = fs::weakly_canonical("." / first, absent);
  return !absent && name == fs::weakly_canonical("." / second, absent);
}

void replace_file(const fs::path& file, std::string_view contents) {
  const auto check = [&file](bool succeeded) {
    if (!succeeded) throw cannot_write(file);
  };
  std::signal(SIGXFSZ, SIG_IGN);  // Past a size limit, fail here and clean up instead of dying.
  struct stat old = {};
  const bool exists = stat(file.c_str(), &old) == 0;
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat own = {};
    const bool same = exists && fstat(fileno(stream), &own) == 0 && own.st_dev == old.st_dev &&
                      own.st_ino == old.st_ino;
    if (same) return write_to_stream(stream, file, contents);
  }
  const fs::path target = follow_links(file);
  if (std::error_code ignored;
      fs::is_symlink(target, ignored) || (exists && !S_ISREG(old.st_mode))) {
    return check(write_file(file, "ab", contents));
  }
  check(!exists || access(file.c_str(), W_OK) == 0);

  const Temporary draft(target.parent_path() / fmt::format(".cltour-{}.tmp", getpid()));
  check(write_file(draft.path(), "wb", contents));
  // A file's other names must see the change. The draft proved that there is room.
  if (exists && old.st_nlink > 1) {
    fs::remove(draft.path());
    return check(write_file(target, "wb", contents));
  }
  if (exists) chmod(draft.path().c_str(), old.st_mode);
  check(std::rename(draft.path().c_str(), target.c_str()) == 0);
}

}  // namespace cltour
