// Starting the program with the interception library in it.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "launcher.hpp"
#include "support/os/process.hpp"

namespace cltour::intercept {
namespace {

volatile std::sig_atomic_t program_id = 0;
volatile std::sig_atomic_t was_signalled = 0;

// We outlive Ctrl-C, to report. The terminal signals the program too; anyone else signals only us.
void pass_signal_on(int signal, siginfo_t* info, void* /*context*/) {
  was_signalled = 1;
  if (program_id > 0 && info->si_code != SI_KERNEL) kill(program_id, signal);
}

std::string library_path(const std::string& tool) {
  const std::string path =
      executable_path().parent_path().parent_path() / "lib/cltour" / ("lib" + tool + "-hooks.so");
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

// The last layer gets each call first, but the first preload does. So that one of our tools can
// run inside the other, their layers go in the opposite order to their preloads.
void add_layer(const std::string& library) {
  const char* old = std::getenv("OPENCL_LAYERS");
  std::string layers = old ? old : "";
  const std::size_t other_tool = layers.find("/libcltour-");
  if (other_tool == std::string::npos || contains(layers, library))
    return append_to("OPENCL_LAYERS", library);
  layers.insert(layers.rfind(':', other_tool) + 1, library + ':');
  setenv("OPENCL_LAYERS", layers.c_str(), 1);
}

// A signal that we were told to ignore, as by nohup, stays ignored for the program too.
void catch_signals() {
  struct sigaction action {};
  action.sa_sigaction = pass_signal_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

// While SIGCHLD is ignored, a child leaves no status. So we stop ignoring it, and only the program
// goes on doing so, which posix_spawn cannot arrange.
pid_t start(const std::vector<std::string>& command) {
  const std::vector<char*> argv = c_strings(command);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> failure{};  // It carries errno if the exec fails, and else just closes.
  const pid_t child = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    throw Error(Failure::system, fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child == 0) {
    std::signal(SIGCHLD, on_child);
    execvp(argv[0], argv.data());
    _exit(write(failure[1], &errno, sizeof errno) > 0 ? 127 : 126);
  }
  close(failure[1]);
  int cause = 0;
  const bool failed = read(failure[0], &cause, sizeof cause) > 0;
  close(failure[0]);
  if (failed) throw bad_input("cannot run {}: {}", command[0], std::strerror(cause));
  return child;
}

bool is_any_journal_open(const std::filesystem::path& folder) {
  return std::ranges::any_of(std::filesystem::directory_iterator(folder), [](const auto& file) {
    const pid_t process = std::atoi(file.path().filename().c_str());
    return process > 0 && kill(process, 0) == 0;
  });
}

// Waits for what the program left in the background, as long as that uses OpenCL. Anything else may
// be a daemon that never ends, so it gets a short while to begin.
Ending wait_for_background(const std::string& tool, const std::filesystem::path& journal_folder,
                           int status) {
  constexpr double grace_ms = 2000;
  const double began_ms = host_ms();
  double last_use_ms = began_ms;
  for (bool has_said = false;;) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    if (ended < 0) return {status, false, last_use_ms};
    if (is_any_journal_open(journal_folder)) last_use_ms = host_ms();
    if (was_signalled || host_ms() > last_use_ms + grace_ms) return {status, true, last_use_ms};
    if (last_use_ms > began_ms + grace_ms && !std::exchange(has_said, true))
      write_standard_error(tool +
                           ": waiting for a process in the background; Ctrl-C reports now\n");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

std::vector<std::string> parse_with_program(CommandLine& command_line, int argc, char** argv) {
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  std::vector<std::string> command;
  command_line.list("PROGRAM", command, "The program and its arguments, after --");
  command_line.parse(static_cast<int>(dashes - argv), argv);
  if (dashes != argv + argc) command.insert(command.end(), dashes + 1, argv + argc);
  return command;
}

Ending run_intercepted(const std::string& tool, const std::vector<std::string>& command,
                       const char* folder_variable, const std::filesystem::path& journal_folder) {
  // Only the program's loader knows whether it has layers, so the library is offered both ways.
  const std::string library = library_path(tool);
  add_layer(library);
  append_to("LD_PRELOAD", library);
  append_to("ASAN_OPTIONS",
            "verify_asan_link_order=0");  // Else such a program refuses any preload.
  setenv(folder_variable, journal_folder.c_str(), 1);

  catch_signals();
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // The program's orphans become our children.
  program_id = start(command);
  int status = 0;
  for (pid_t ended = 0; ended != program_id && ended >= 0;) ended = waitpid(-1, &status, 0);
  program_id = 0;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  Ending ending =
      wait_for_background(tool, journal_folder, signal ? 128 + signal : WEXITSTATUS(status));
  ending.signal = signal;
  return ending;
}

void say_if_failed(const std::string& tool, const Ending& ending) {
  if (ending.status == 0) return;
  write_standard_error(
      fmt::format("{}: the program ended with status {}{}\n", tool, ending.status,
                  ending.signal ? fmt::format(" ({})", strsignal(ending.signal)) : ""));
}

}  // namespace cltour::intercept
