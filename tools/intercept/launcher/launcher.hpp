// What the tools that watch another program share: starting it, and naming its lines.
#pragma once

#include "support/support.hpp"

namespace cltour::intercept {

/// Parses the options before "--", and returns the program and its arguments.
std::vector<std::string> parse_with_program(CommandLine& command_line, int argc, char** argv);

/// PyOpenCL and OpenCV would load binaries that they have cached, which have no source.
void ask_for_builds_from_source();

struct Ending {
  int status = 0;             ///< The program's exit status, or 128 plus the signal that ended it.
  bool left_running = false;  ///< Whether any of its children still runs.
  double at_ms = 0;           ///< When it ended, or else the last child that used OpenCL did.
  int signal = 0;             ///< The signal that ended it, if one did.
};

/// If the program failed, says so on standard error.
void say_if_failed(const std::string& tool, const Ending& ending);

/// Runs the command with the library of `tool`, such as "cltour-check", in each of its processes.
/// They find the folder for their journals in `folder_variable`.
Ending run_intercepted(const std::string& tool, const std::vector<std::string>& command,
                       const char* folder_variable, const std::filesystem::path& journal_folder);

constexpr const char* why_no_calls =
    "The program may make none; or be linked statically, or be set-user-ID; or clear its "
    "environment; or open a loader that has no layers with dlopen.";

struct CallSite {
  std::string place;                  ///< file:line, or else the function and its library.
  std::vector<std::string> wrappers;  ///< The places in libraries between there and the call.
};

/// The first of the frames that is in the program, and not in a wrapper of OpenCL.
CallSite find_call_site(const Json& frames);

}  // namespace cltour::intercept
