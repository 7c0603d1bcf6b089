// Starting the program with the interception library in it.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "check.hpp"
#include "intercept/journal_format.hpp"
#include "support/os/process.hpp"

namespace cltour::check {
namespace {

volatile std::sig_atomic_t program_id = 0;

// We outlive Ctrl-C, to report. The terminal signals the program too; anyone else signals only us.
void pass_signal_on(int signal, siginfo_t* info, void* /*context*/) {
  if (program_id > 0 && info->si_code != SI_KERNEL) kill(program_id, signal);
}

std::string library_path() {
  const std::string path =
      (executable_path().parent_path() / "../lib/cltour/libcltour-intercept.so").lexically_normal();
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    throw Error(Failure::system, fmt::format("cannot open {}: {}", path, std::strerror(errno)));
  // The lists below are split at spaces and colons, so such a path goes by another name.
  return path.find_first_of(" :") == std::string::npos
             ? path
             : fmt::format("/proc/{}/fd/{}", getpid(), file);
}

void append_to(const char* variable, const std::string& entry) {
  const char* old = std::getenv(variable);
  if (old && contains(old, entry)) return;
  setenv(variable, (old && *old ? fmt::format("{}:{}", old, entry) : entry).c_str(), 1);
}

}  // namespace

int run_checked(const std::vector<std::string>& command,
                const std::filesystem::path& journal_folder) {
  // Only the program's loader knows whether it has layers, so the library is offered both ways.
  const std::string library = library_path();
  append_to("OPENCL_LAYERS", library);
  append_to("LD_PRELOAD", library);
  append_to("ASAN_OPTIONS",
            "verify_asan_link_order=0");  // Else such a program refuses any preload.
  setenv(journal_folder_variable, journal_folder.c_str(), 1);

  struct sigaction action {};
  action.sa_sigaction = pass_signal_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);

  const std::vector<char*> argv = c_strings(command);
  pid_t child = 0;
  if (const int cause = posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ)) {
    throw bad_input("cannot run {}: {}", command[0], std::strerror(cause));
  }
  program_id = child;
  int status = 0;
  waitpid(child, &status, 0);
  program_id = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace cltour::check
