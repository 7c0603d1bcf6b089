#include "support/os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include "cltour/errors.hpp"
#include "support/os/stopwatch.hpp"
#include "support/os/system.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr std::size_t most_output = 64 << 20;
constexpr int cannot_run = 127;  // As in a shell.

// Copied at start-up: some OpenCL loaders cut OCL_ICD_FILENAMES short, in place, as they read it.
const std::vector<std::string> first_environment = [] {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  return entries;
}();

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries = first_environment;
  std::erase_if(entries, [&](const std::string& entry) {
    return changes.contains(entry.substr(0, entry.find('=')));
  });
  for (const auto& [name, value] : changes) entries.push_back(name + "=" + value);
  return entries;
}

// The null-terminated array that exec takes. It points into the strings.
std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

// From a child to us. An end is -1 once it is closed, and an exec closes both.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw errno_error("cannot make a pipe");
    reading = ends[0];
    writing = ends[1];
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_end(reading);
    close_end(writing);
  }

  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  void read_some(std::string& text) {
    std::array<char, 65536> block{};
    const ssize_t count = read(reading, block.data(), block.size());
    if (count <= 0) return close_end(reading);
    if (text.size() < most_output) text.append(block.data(), count);
  }

  int reading = -1, writing = -1;
};

// For a child: a process group of its own, which can be killed whole, and none of our signal
// settings.
void isolate() {
  setsid();
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  const sigset_t none{};
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

ProcessResult collect_output(pid_t child, Pipe& out, Pipe& err, double time_limit_ms) {
  ProcessResult result;
  const Stopwatch clock;
  int status = 0;
  bool is_running = true;
  while ((is_running || out.reading >= 0 || err.reading >= 0) && clock.ms() < time_limit_ms) {
    std::array<pollfd, 2> streams = {{{out.reading, POLLIN}, {err.reading, POLLIN}}};
    poll(streams.data(), streams.size(), 5);
    if (streams[0].revents != 0) out.read_some(result.out);
    if (streams[1].revents != 0) err.read_some(result.err);
    if (is_running && waitpid(child, &status, WNOHANG) == child) {
      is_running = false;
      kill(-child, SIGKILL);  // Its own children, which may hold the pipes open.
    }
  }
  if (is_running) {
    result.timed_out = true;
    kill(-child, SIGKILL);
    status = wait_for_child(child);
  }
  if (WIFEXITED(status)) result.exit_code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.signal = strsignal(WTERMSIG(status));
  return result;
}

}  // namespace

pid_t start_child(const std::function<int()>& work) {
  const pid_t parent = getpid(), child = fork();
  if (child < 0) throw errno_error("cannot start a process");
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  _exit(getppid() == parent ? work() : cannot_run);  // The parent may have ended already.
}

pid_t start_program(const std::vector<std::string>& command, const std::function<void()>& prepare) {
  const std::vector<char*> argv = c_strings(command);
  Pipe failure;  // It carries errno, unless the exec succeeds.
  const pid_t child = start_child([&] {
    prepare();
    execvp(argv[0], argv.data());
    std::ignore = write(failure.writing, &errno, sizeof errno);
    return cannot_run;
  });
  Pipe::close_end(failure.writing);
  int cause = 0;
  if (read(failure.reading, &cause, sizeof cause) <= 0) return child;
  wait_for_child(child);
  throw Error(Failure::bad_input, "cannot run " + command[0] + ": " + std::strerror(cause));
}

int wait_for_child(pid_t child) {
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

ProcessResult run_process(const std::vector<std::string>& command,
                          const ProcessOptions& options) try {
  const std::vector<std::string> environment = environment_with(options.environment);
  std::vector<char*> envp = c_strings(environment);
  std::signal(SIGCHLD, SIG_DFL);  // If we were started with it ignored, the status would be lost.
  Pipe out, err;
  const pid_t child = start_program(command, [&] {
    isolate();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out.writing, STDOUT_FILENO);
    dup2(err.writing, STDERR_FILENO);
    environ = envp.data();
    if (chdir(options.folder.c_str()) != 0) _exit(cannot_run);
  });
  Pipe::close_end(out.writing);
  Pipe::close_end(err.writing);
  return collect_output(child, out, err, 1000 * static_cast<double>(options.time_limit_s));
} catch (const Error& error) {
  return {.exit_code = cannot_run, .err = error.what()};
}

std::filesystem::path find_program(const std::string& name) {
  const char* search_path = contains(name, "/") ? "." : std::getenv("PATH");
  for (const std::string_view folder : split(search_path ? search_path : "", ':')) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0 && is_regular_file(file)) return canonical(file);
  }
  return {};
}

bool is_installed(const std::string& program) {
  return !find_program(program).empty();
}

}  // namespace cltour
