// Child processes. All of them start in start_child, so none outlives its parent.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cltour {

/// Calls `work` in a copy of this process, which exits with what that returns. The child is killed
/// when the calling thread ends, however that happens.
pid_t start_child(const std::function<int()>& work);

/// Starts a child that calls `prepare` and then becomes the program. Throws an Error, with the
/// cause, if the program cannot be run. No shell reads the command.
pid_t start_program(const std::vector<std::string>& command, const std::function<void()>& prepare);

/// Returns the child's status, as waitpid gives it.
int wait_for_child(pid_t child);

struct ProcessOptions {
  std::map<std::string, std::string> environment;  ///< Added to the one this process began with.
  std::filesystem::path folder = ".";
  std::size_t time_limit_s = 120;
};

struct ProcessResult {
  int exit_code = -1;  ///< -1 if it did not end by itself; 127 if it could not be started.
  std::string signal;  ///< What killed it, such as "Segmentation fault".
  bool timed_out = false;
  std::string out;  ///< Each stream is kept up to 64 MiB.
  std::string err;
};

/// Runs a program that may crash or hang, and collects what it prints. It has no input and leaves
/// no core file. Its own children do not outlive the call either.
ProcessResult run_process(const std::vector<std::string>& command,
                          const ProcessOptions& options = {});

/// The full path of a program that is named by a path or is on the PATH, or nothing.
std::filesystem::path find_program(const std::string& name);
bool is_installed(const std::string& program);

}  // namespace cltour
