// Starting the program with the interception library in it.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "launcher.hpp"
#include "signal_relay.hpp"
#include "support/os/process.hpp"

namespace cltour::intercept {
namespace {

std::string library_path(const std::string& tool) {
  const std::string path =
      executable_path().parent_path().parent_path() / "lib/cltour" / ("lib" + tool + "-hooks.so");
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw errno_error("cannot open " + path);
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

bool is_any_journal_open(const std::filesystem::path& folder) {
  return std::ranges::any_of(std::filesystem::directory_iterator(folder), [](const auto& file) {
    const pid_t process = std::atoi(file.path().filename().c_str());
    return process > 0 && kill(process, 0) == 0;
  });
}

// Waits for what the program left in the background, as long as that uses OpenCL. Anything else may
// be a daemon that never ends, so it gets a short while to begin.
Ending wait_for_background(const std::string& tool, const std::filesystem::path& journal_folder,
                           int status, SignalRelay& signals) {
  constexpr double grace_ms = 2000;
  const double began_ms = host_ms();
  double last_use_ms = began_ms;
  for (bool has_said = false;;) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    if (ended < 0) return {status, false, last_use_ms};
    if (is_any_journal_open(journal_folder)) last_use_ms = host_ms();
    if (signals.was_told_to_stop() || host_ms() > last_use_ms + grace_ms)
      return {status, true, last_use_ms};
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

void ask_for_builds_from_source() {
  setenv("PYOPENCL_NO_CACHE", "1", 1);
  setenv("OPENCV_OPENCL_CACHE_ENABLE", "false", 1);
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

  SignalRelay signals;
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // The program's orphans become our children.
  const pid_t program = start_program(command, [&] { signals.prepare_program(); });
  const int status = signals.wait_for(program);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  Ending ending = wait_for_background(tool, journal_folder,
                                      signal ? 128 + signal : WEXITSTATUS(status), signals);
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
