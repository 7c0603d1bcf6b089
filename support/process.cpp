#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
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

#include "cltour/errors.hpp"
#include "common/src/text.hpp"
#include "support/stopwatch.hpp"

namespace cltour {
namespace {

constexpr std::size_t most_output = 64 << 20;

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
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

// Starts the child as the leader of a new process group, writing to the two descriptors.
pid_t start_child(const std::vector<std::string>& command, const ProcessOptions& options, int out,
                  int err) {
  // Prepared first: after fork, the child of a threaded program must not allocate.
  const std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> argv = c_strings(command);
  const std::vector<char*> envp = c_strings(environment);
  const pid_t child = fork();
  if (child != 0) return child;

  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  if (options.folder.empty() || chdir(options.folder.c_str()) == 0) {
    execvpe(argv[0], argv.data(), envp.data());
  }
  _exit(127);
}

// Returns whether there was anything to read.
bool read_some(pollfd& stream, std::string& text) {
  if (stream.revents == 0) return false;
  std::array<char, 65536> block{};
  const ssize_t got = read(stream.fd, block.data(), block.size());
  if (got <= 0) stream.fd = -1;  // poll skips it from now on.
  if (got > 0 && text.size() < most_output) text.append(block.data(), got);
  return got > 0;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  const bool piped = pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0;
  const pid_t child = piped ? start_child(command, options, out[1], err[1]) : -1;
  if (child < 0) {
    throw Error(Failure::system, fmt::format("cannot start {}: {}", command[0], strerror(errno)));
  }
  close(out[1]);
  close(err[1]);

  ProcessResult result;
  std::array<pollfd, 2> streams{{{out[0], POLLIN, 0}, {err[0], POLLIN, 0}}};
  const Stopwatch running;
  int status = 0;
  bool ended = false;
  for (bool more = true; (more || !ended) && !result.timed_out;) {
    ended = ended || waitpid(child, &status, WNOHANG) == child;
    poll(streams.data(), streams.size(), ended ? 0 : 2);
    more = read_some(streams[0], result.out);
    more = read_some(streams[1], result.err) || more;
    result.timed_out = running.ms() > 1000 * options.time_limit_s;
  }
  kill(-child, SIGKILL);
  if (!ended) {
    kill(child, SIGKILL);  // It may not have made its group yet.
    waitpid(child, &status, 0);
  }
  close(out[0]);
  close(err[0]);

  if (WIFEXITED(status)) result.exit_code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.signal = strsignal(WTERMSIG(status));
  return result;
}

bool is_installed(const std::string& program) {
  const char* path = std::getenv("PATH");
  return path && std::ranges::any_of(split(path, ':'), [&](std::string_view folder) {
           return access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0;
         });
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

}  // namespace cltour
