// Grading a host program, by its results and by what cltour-check says. The checker reasons from
// the rules, so a race fails even on a lucky run.
#include <cstring>

#include "host_program.hpp"

namespace cltour::exercise {
namespace {

// The first of the report's "findings" or "warnings".
Fault first_reported(const HostRun& run, const char* grade) {
  const Json reports = run.report.value(grade, Json::array());
  if (reports.empty()) return {};
  const Json& report = reports[0];
  const std::string kind = report.value("kind", "");
  Fault fault{.what = fmt::format("cltour-check reports '{}'", kind),
              .details = wrap(report.value("what", ""), "cltour-check, " + kind + ": "),
              .cause = report.value("why", "") + " Fix: " + report.value("fix", "")};
  if (kind == "bounds") {  // The checker would mend the kernel, which is not the reader's.
    fault.what = "the kernel leaves its buffers";
    fault.cause =
        "the kernel's n is more than a buffer holds. n counts elements, and a buffer's size counts "
        "bytes.";
  }
  for (const Json& call : {report["first"], report["second"]}) {
    if (call.is_null()) continue;
    const std::size_t number = call.value("number", std::size_t{0});
    const std::filesystem::path site = call.value("site", "");
    fault.details += fmt::format("  {}{} at {}\n", number == 0 ? "" : fmt::format("#{} ", number),
                                 call.value("call", ""), site.filename().string());
  }
  return fault;
}

Fault judge_ending(const HostRun& run) {
  if (run.status > 128) return {fmt::format("it crashed ({})", strsignal(run.status - 128))};
  // The checker has statuses of its own, for a finding and for a program that makes no call.
  if (!run.report["findings"].empty() || run.report["processes"] == 0 || run.status == 0) return {};
  return {fmt::format("it ended with status {}", run.status)};
}

Fault judge_results(const HostRun& run) {
  if (!run.results) return {"it prints no results", "", "print_results is not called."};
  const std::vector<cl_uint>& results = *run.results;
  const std::size_t count = run.expected.size();
  if (results.size() != count) {
    return {fmt::format("it prints {} results", results.size()), "",
            results.size() == count * sizeof(cl_uint)
                ? "a size in bytes is used as a count of elements."
                : ""};
  }
  const auto wrong = std::ranges::mismatch(results, run.expected).in1;
  const std::size_t first = wrong - results.begin();
  if (first == count) return {};

  Fault fault{fmt::format("result {} should be {} and is {}", first, run.expected[first], *wrong)};
  if (first == count / sizeof(cl_uint)) {
    // The grader's kernel never gives 0.
    fault.cause = std::all_of(wrong, results.end(), [](cl_uint one) { return one == 0; })
                      ? "only a quarter of the results arrives. Does the read count elements, "
                        "where it should count bytes?"
                      : "only a quarter of the input arrives. Does the write count elements, where "
                        "it should count bytes?";
  }
  return fault;
}

Fault judge_use_of_opencl(const Exercise& exercise, const HostRun& run) {
  if (run.report["commands"] == 0)
    return {"it enqueues nothing", "", "the work is done on the host. It is the kernel's job."};
  if (!exercise.must_release_everything || run.report["held"].empty()) return {};
  std::vector<std::string> held;
  for (const auto& [type, count] : run.report["held"].items())
    held.push_back(fmt::format("{} {}{}", count.dump(), type, count == 1 ? "" : "s"));
  return {"it still holds " + join(held, ", ") + " at the end", "",
          "an object that is made or retained is not released."};
}

Fault judge_run(const Exercise& exercise, const HostRun& run) {
  const Fault finding = first_reported(run, "findings"), warning = first_reported(run, "warnings");
  const Fault& reported = finding.what.empty() ? warning : finding;
  for (Fault fault : {judge_ending(run), judge_results(run)}) {
    if (fault.what.empty()) continue;
    if (run.report["commands"] == 0 && run.results) break;
    fault.details = reported.details;
    // After a race, the pattern of the results means nothing.
    if (fault.cause.empty() || !finding.what.empty()) fault.cause = reported.cause;
    return fault;
  }
  if (reported.what.empty()) return judge_use_of_opencl(exercise, run);
  const char* luck = finding.what.empty() ? "" : " this time";
  return {fmt::format("the results are right{}, but {}", luck, reported.what), reported.details,
          reported.cause};
}

std::size_t number_of(const cl::Device& device) {
  const std::vector<cl::Device> devices = all_devices();
  return std::ranges::find(devices, device(), [](const auto& one) { return one(); }) -
         devices.begin();
}

}  // namespace

Grade grade_host(const Exercise& exercise, const Submission& submission) {
  const cl::Device device = select_device(submission.device);
  Grade grade{.device = device_name(device)};
  const TemporaryFolder folder;
  const std::filesystem::path program = folder.path() / exercise.name;
  const ProcessResult compiler = compile_host_program(
      submission.file, host_programs() / "start" / exercise.file_name(), program);
  if (compiler.exit_code != 0) {
    grade.fault = {"it does not compile", first_lines(compiler.err) + '\n'};
    return grade;
  }

  for (const Size& size : exercise.sizes) {
    const HostRun run =
        run_host_program(program, size[0], number_of(device), submission.time_limit_s);
    if (contains(run.printed, "OpenCL could not be set up")) {  // As Setup says it.
      throw Error(Failure::system,
                  fmt::format("{}\nThat is not your program's fault. cltour-hello may say why.",
                              first_lines(run.printed)));
    }
    if (grade.not_checked.empty() && !run.report.empty())
      grade.not_checked = unchecked_launches(run.report, "convert");
    grade.printed = first_lines(run.printed);
    grade.fault =
        run.timed_out
            ? Fault{fmt::format("it ran past the time limit of {} seconds",
                                submission.time_limit_s),
                    "", "a loop that never ends, or a wait for an event that never completes."}
            : judge_run(exercise, run);
    if (grade.fault.what.empty()) continue;
    grade.fault.what = fmt::format("for {} numbers, {}", size[0], grade.fault.what);
    break;
  }
  return grade;
}

}  // namespace cltour::exercise
