// Runs any OpenCL program, and says where its time went. See docs/trace.md.
#include <unistd.h>

#include "capture.hpp"
#include "tools/intercept/launcher/launcher.hpp"

using namespace cltour;
using namespace cltour::intercept;
using namespace cltour::trace;

namespace {

// Of each process. Perfetto cannot open much more.
constexpr std::int64_t most_intervals = 1'000'000;

void tell_library(const char* variable, std::int64_t number) {
  setenv(variable, std::to_string(number).c_str(), 1);
}

int run_tracer(int argc, char** argv, Report& report) {
  std::string report_file, svg_file, trace_file;
  std::pair<std::string, std::string> to_capture;
  bool logs_calls = false;
  CommandLine command_line("cltour-trace",
                           "Says where an OpenCL program's time went, and what to try.",
                           {"cltour-trace -- cltour-profiling --draft 1",
                            "cltour-trace --trace trace.json -- python3 mine.py",
                            "cltour-trace --capture blur:2 captured -- ./mine"});
  command_line.output("--report", report_file, "Save the report as JSON");
  command_line.output("--trace", trace_file, "Save every call and command, for Perfetto");
  command_line.output("--svg", svg_file, "Draw the timeline");
  command_line.flag("--calls", logs_calls, "Log each call, with its arguments and result");
  command_line.pair("--capture", "KERNEL[:N] DIR", to_capture,
                    "Save a kernel's Nth launch, for cltour-run");
  const std::vector<std::string> command = parse_with_program(command_line, argc, argv);
  if (command.empty()) throw bad_input("name a program: cltour-trace -- PROGRAM ARGS");
  protect_command(command);
  std::optional<CaptureRequest> capture;
  if (!(to_capture.first + to_capture.second).empty())
    capture.emplace(to_capture.first, to_capture.second);

  const TemporaryFolder journal_folder;
  const double start_ms = host_ms();
  tell_library(start_variable, std::llround(start_ms * 1e6));
  tell_library(most_intervals_variable,
               svg_file.empty() && trace_file.empty() ? 0 : most_intervals);
  // If standard error is closed, the program's first file gets its number, and would get the log.
  tell_library(log_calls_variable, logs_calls && write(STDERR_FILENO, "", 0) == 0);
  const Ending ending =
      run_intercepted("cltour-trace", command, journal_folder_variable, journal_folder.path());

  Profile profile = read_journals(journal_folder.path(), ending.at_ms - start_ms);
  if (ending.left_running) profile.notes.emplace_back("a process still runs in the background.");
  if (std::ranges::any_of(profile.processes, [](const Process& one) {
        return one.intervals.size() == most_intervals;
      }))
    profile.notes.push_back(fmt::format(
        "the timeline has only a process's first {} calls and commands.", most_intervals));
  const std::vector<Advice> advice = advise(profile);

  for (const std::string& call : profile.open_calls)
    write_standard_error(call + " did not return\n");
  const bool saw_calls = !profile.processes.empty();
  write_standard_error(
      saw_calls ? format_report(profile, advice)
                : wrap(fmt::format("no OpenCL call was seen. {}", why_no_calls), "cltour-trace: "));
  say_if_failed("cltour-trace", ending);
  const Json members = to_json(profile, advice);
  if (!report_file.empty()) replace_file(report_file, json_text(members));
  save_timelines(profile, std::filesystem::path(command[0]).filename(), svg_file, trace_file);
  report.add(members);
  if (capture) capture->finish(profile);
  return saw_calls ? ending.status : static_cast<int>(Failure::system);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, run_tracer);
}
