// The parent's side of grading a kernel. Whatever the kernel does, it does in a child process.
#include <fstream>

#include "grader.hpp"
#include "support/cli/run_self.hpp"

namespace cltour::exercise {
namespace {

// A child that ran grade_here.
struct Child {
  ProcessResult process;
  nlohmann::json result = Json::object();
  std::string printed;
  Json report = Json::object();  // From cltour-check.
  std::vector<OclgrindError> errors;

  std::string text(const char* key) const { return result.value(key, ""); }
  bool finished() const { return result.contains("fault"); }
  bool was_stopped() const { return process.exit_code == out_of_time; }
  Fault fault() const {
    if (!was_stopped()) return result.value("fault", Fault());
    return {fmt::format("it was stopped at the time limit of {} seconds, during {}",
                        result.value("limit_s", 0), text("running")),
            "",
            "an endless loop, as with an unsigned counter that is never below 0; or every "
            "work-item does the whole job.",
            true};
  }
};

// A kernel may print without end, and only a few lines are shown.
std::string start_of(const std::filesystem::path& file) {
  std::string text(1 << 16, ' ');
  text.resize(std::ifstream(file).read(text.data(), std::ssize(text)).gcount());
  return text;
}

enum class Tool { none, checker, oclgrind, oclgrind_with_races };

Command under_oclgrind(const Exercise& exercise, const Submission& submission, Tool tool,
                       const std::filesystem::path& log) {
  // Oclgrind takes each change of turn for an error, and a fatal one must not be crowded out.
  if (submission.interleaves)
    return {"oclgrind", "--log", log, "--num-threads", "2", "--max-errors", "100000"};
  // With one thread, the groups always run in the same order.
  Command command = {"oclgrind", "--log", log, "--num-threads", "1", "--max-errors", "300"};
  if (tool == Tool::oclgrind_with_races)
    command.insert(command.end(), {"--data-races", "--uniform-writes"});
  // This check stumbles over some vector code, so it is kept for where it matters most.
  if (exercise.uses_local_memory) command.emplace_back("--uninitialized");
  return command;
}

// An Error from the child is not the kernel's fault: it has no driver, an unreadable file, or a
// device without images. Under a tool, such a child only counts as one that has not finished.
Child run_child(const Exercise& exercise, const Submission& submission, Tool tool) {
  const TemporaryFolder folder;
  const std::filesystem::path result_file = folder.path() / "result.json";
  const std::filesystem::path printf_file = folder.path() / "printf.txt";
  const std::string file = submission.file;
  Command arguments = {"check",
                       exercise.name,
                       file.starts_with('-') ? "./" + file : file,
                       "--result=" + result_file.string(),
                       "--printf=" + printf_file.string(),
                       fmt::format("--time-limit={}", submission.time_limit_s)};
  if (submission.interleaves) arguments.emplace_back("--interleave");
  const std::filesystem::path log = folder.path() / "log";
  const bool simulated = tool >= Tool::oclgrind;
  Command wrapper;
  if (tool == Tool::checker) wrapper = under_checker(log);
  if (simulated) wrapper = under_oclgrind(exercise, submission, tool, log);
  // The child times the kernel itself.
  const ProcessOptions options{.environment = {{"TMPDIR", folder.path()}},
                               .time_limit_s = overhead_limit_s + submission.time_limit_s};
  try {
    Child child{run_self({.device = simulated ? "Oclgrind" : submission.device}, arguments, options,
                         wrapper)};
    if (exists(result_file)) child.result = Json::parse(read_bytes(result_file, 256));
    if (tool == Tool::checker) child.report = Json::parse(read_bytes(log, 256));
    if (simulated && exists(log)) child.errors = parse_oclgrind_log(read_bytes(log, 256));
    child.printed = start_of(printf_file);
    return child;
  } catch (const Error&) {
    if (tool == Tool::none) throw;
    return {};
  }
}

// The first report of one of these kinds. Those on the grader's own launches are left out.
Fault first_inside(const Exercise& exercise, const Child& child,
                   const std::vector<std::string>& kinds) {
  for (const char* grade : {"findings", "warnings"}) {
    for (const Json& report : child.report.value(grade, Json::array())) {
      if (!std::ranges::count(kinds, report.value("kind", ""))) continue;
      if (report["second"]["kernel"] != exercise.name) continue;
      const Size size = child.result.at("#" + report["second"]["number"].dump());
      return diagnose(report, exercise.make_case(size));
    }
  }
  return {};
}

Fault fault_on_device(const Child& child) {
  if (child.finished() || child.was_stopped()) return child.fault();
  const std::string during = child.text("running");
  // A kernel that was running can crash its process, or make the compiler exit with 1.
  if (during.empty() || child.process.signal == "Killed" || child.process.exit_code > 1) {
    throw Error(Failure::system,
                fmt::format("the grader {}, which is not your kernel's fault\n{}",
                            child.process.timed_out ? "got too little of the machine's time"
                                                    : "was stopped by the driver or the system",
                            trim(child.process.err)));
  }
  return {
      fmt::format("it crashed ({}) during {}",
                  child.process.signal.empty() ? "stopped by the runtime" : child.process.signal,
                  during),
      "",
      "an index far out of bounds, perhaps from local memory that was never set, or a barrier that "
      "only some items reach.",
      true};
}

// A value that is not set is often the effect of another error, so any other comes first.
const OclgrindError* first_cause(const std::vector<OclgrindError>& errors) {
  for (const OclgrindError& error : errors) {
    if (error.kind != OclgrindError::Kind::uninitialized &&
        error.kind != OclgrindError::Kind::too_many)
      return &error;
  }
  return errors.empty() ? nullptr : errors.data();
}

bool may_use_atomics(const std::filesystem::path& file) {
  const std::string source = decode_text(read_bytes(file, 16), file);
  return contains(source, "atom") || contains(source, "include");
}

// What a tool saw adds to a fault that the results showed, and may explain it better.
void add_seen(const Fault& seen, Fault& fault) {
  if (seen.what.empty()) return;
  fault.details += seen.details;
  if (fault.what.empty()) fault.what = seen.what;
  if (seen.cause.empty() || !(fault.cause.empty() || fault.cause_is_guess)) return;
  fault.cause = seen.cause;
  fault.cause_is_guess = seen.cause_is_guess;
}

// For a kernel that Oclgrind finds right in its own order. What this run finds replaces what the
// device showed, which was luck.
void check_atomics(const Exercise& exercise, Submission submission, Grade& grade) {
  submission.interleaves = true;
  const Child child = run_child(exercise, submission, Tool::oclgrind);
  const auto stop = std::ranges::find_if(child.errors, &OclgrindError::ends_launch);
  const bool was_stopped = stop != child.errors.end();
  if (child.finished() && was_stopped && stop->kind == OclgrindError::Kind::trap) {
    grade.fault = {"when the work-items take turns at each atomic, it never ends", "",
                   "a loop waits for a value that another item has changed for good. After a "
                   "failed atomic_cmpxchg, try again with the value that it returned."};
  } else if (!child.finished() || was_stopped) {
    grade.not_checked +=
        "updates that take two atomics, because Oclgrind could not finish this kernel";
  } else if (!child.fault().what.empty()) {
    grade.fault = child.fault();
  }
}

}  // namespace

Command under_checker(const std::filesystem::path& report_file) {
  const std::filesystem::path checker = executable_path().parent_path() / "cltour-check";
  if (!std::filesystem::exists(checker)) {
    throw Error(Failure::system,
                fmt::format("the grader needs {}, which is missing", checker.string()));
  }
  // Several sizes may round up to the same launch, and each is to be searched for races.
  return {checker, "--every-launch", "--report", report_file, "--"};
}

std::string unchecked_launches(const Json& report, const std::string& kernel) {
  if (report["processes"] == 0) return "bounds and races, because cltour-check saw no call. ";
  std::string text;
  for (const auto& [why, kernels] : report["launches"]["reasons"].items()) {
    if (kernels.contains(kernel))
      text += fmt::format("bounds and races on this device, because {}. ", why);
  }
  for (const std::string gap : report["not_modelled"]) {
    // The grader's own kernels have such names.
    if (!contains(gap, "kernel cltour_")) text += gap + ". ";
  }
  return text;
}

std::string first_lines(std::string_view text) {
  const std::string start = shortened(trim(text), 2000);
  const std::vector<std::string_view> lines = split(start, '\n');
  const std::size_t count = std::min<std::size_t>(lines.size(), 12);
  return join({lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count)}, "\n") +
         (lines.size() > count ? "\n..." : "");
}

Grade grade_kernel(const Exercise& exercise, const Submission& submission) {
  const Child checked = run_child(exercise, submission, Tool::checker);
  // The checked copy is slower, and harder to compile. Only the kernel as written can be blamed.
  const Child child = checked.finished() ? checked : run_child(exercise, submission, Tool::none);
  Grade grade{fault_on_device(child), child.text("device"), first_lines(child.printed)};
  grade.not_checked = checked.finished()
                          ? unchecked_launches(checked.report, exercise.name)
                          : "bounds and races on this device, because the checked copy of the "
                            "kernel crashed or ran past the time limit. ";
  // Two items that write one same value get only a warning from the checker, but it is a race.
  const Fault found = first_inside(exercise, checked, {"bounds", "misaligned", "kernel-race"});
  if (!found.what.empty() && !grade.fault.what.empty())
    grade.fault.details += wrap(std::exchange(grade.fault.what, ""), "The run: ") + '\n';
  add_seen(found, grade.fault);
  // A right answer may make a NaN and then drop it.
  if (grade.fault.cause_is_guess) add_seen(first_inside(exercise, checked, {"nan"}), grade.fault);

  if (const std::string too_large = child.text("too_large"); !too_large.empty()) {
    grade.ran_every_size = false;
    grade.not_checked +=
        fmt::format("groups of {}, which are too large for this device. ", too_large);
  }
  // Oclgrind looks for races only if the checker left a gap. An endless loop gets a short look.
  const Submission again{submission.file, "", child.was_stopped() ? 1 : submission.time_limit_s};
  const Child simulated = run_child(
      exercise, again, grade.not_checked.empty() ? Tool::oclgrind : Tool::oclgrind_with_races);
  const bool simulator_ran = simulated.finished() || simulated.was_stopped();
  if (grade.fault.what.empty() && !child.result.contains("ran")) {
    if (!simulator_ran) {
      throw Error(Failure::unsupported, "this exercise needs " + grade.not_checked +
                                            "Try another --device, or install Oclgrind");
    }
    grade.device = "Oclgrind alone, not on " + grade.device;
  }

  const OclgrindError* error = first_cause(simulated.errors);
  if (error ? error->ends_launch() : !simulator_ran) {
    grade.not_checked += "unset values and divergent barriers, because ";
    grade.not_checked += is_installed("oclgrind")
                             ? "Oclgrind could not finish this kernel"
                             : "Oclgrind is not installed (sudo apt install oclgrind)";
  } else if (error) {
    // After a divergent barrier anything can happen, so no other cause means anything.
    if (error->kind == OclgrindError::Kind::divergence) grade.fault.cause.clear();
    if (found.what.empty() || grade.fault.cause.empty()) add_seen(diagnose(*error), grade.fault);
  } else if (simulated.fault().what.empty()) {
    if (found.what.empty() && may_use_atomics(submission.file))
      check_atomics(exercise, submission, grade);
  } else if (grade.fault.what.empty()) {
    grade.fault = simulated.fault();
    grade.fault.what.insert(0, grade.ran_every_size
                                   ? "it is right on this device only. On Oclgrind, "
                                   : "on Oclgrind, ");
  }
  return grade;
}

}  // namespace cltour::exercise
