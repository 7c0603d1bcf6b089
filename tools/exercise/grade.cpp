// The parent's side of grading a kernel. Whatever the kernel does, it does in a child process.
#include <fstream>
#include <future>

#include "grader.hpp"
#include "support/cli/run_self.hpp"

namespace cltour::exercise {
namespace {

// A child that ran grade_here.
struct Child {
  ProcessResult process;
  Json result = Json::object();
  std::string printed;
  Json report = Json::object();  // From cltour-check.
  std::vector<OclgrindError> errors;

  std::string text(const char* key) const { return result.value(key, ""); }
  bool finished() const { return result.contains("what"); }
  Fault fault() const {
    return {text("what"), text("details"), text("cause"), result.value("guess", false)};
  }
};

// A kernel may print without end, and only a few lines are shown.
std::string start_of(const std::filesystem::path& file) {
  std::string text(1 << 16, ' ');
  text.resize(std::ifstream(file).read(text.data(), std::ssize(text)).gcount());
  return text;
}

// An Error from the child is not the kernel's fault: it has no driver, an unreadable file, or a
// device without images.
Child run_child(const Exercise& exercise, const Submission& submission,
                const std::vector<std::string>& wrapper = {}) {
  const TemporaryFolder folder;
  const std::filesystem::path result_file = folder.path() / "result.json";
  const std::filesystem::path printf_file = folder.path() / "printf.txt";
  const std::string file = submission.file;
  std::vector<std::string> arguments = {"check",
                                        exercise.name,
                                        file.starts_with('-') ? "./" + file : file,
                                        "--result=" + result_file.string(),
                                        "--printf=" + printf_file.string(),
                                        fmt::format("--time-limit={}", submission.time_limit_s)};
  if (submission.interleaves) arguments.emplace_back("--interleave");
  // The child times the kernel itself.
  const ProcessOptions options{.environment = {{"TMPDIR", folder.path()}},
                               .time_limit_s = overhead_limit_s + submission.time_limit_s};
  Child child{run_self({.device = submission.device}, arguments, options, wrapper)};
  if (std::filesystem::exists(result_file))
    child.result = Json::parse(read_bytes(result_file, 256));
  child.printed = start_of(printf_file);
  return child;
}

Child run_checked(const Exercise& exercise, const Submission& submission) {
  const TemporaryFolder folder;
  const std::filesystem::path report_file = folder.path() / "report.json";
  const std::vector<std::string> checker = under_checker(report_file);
  try {
    Child child = run_child(exercise, submission, checker);
    child.report = Json::parse(read_bytes(report_file, 256));
    return child;
  } catch (const Error&) {
    return {};  // The run without the checker will meet it again, unless the checker caused it.
  }
}

// The first report of one of these kinds. The child also launches kernels of the grader's own.
Fault first_inside(const Exercise& exercise, const Child& child,
                   const std::vector<std::string>& kinds) {
  for (const char* grade : {"findings", "warnings"}) {
    for (const Json& report : child.report.value(grade, Json::array())) {
      if (std::ranges::count(kinds, report.value("kind", "")) == 0) continue;
      const std::string launch = "#" + report["second"]["number"].dump();
      if (report["second"]["kernel"] == exercise.name && child.result.contains(launch))
        return diagnose(report, exercise.make_case(child.result[launch]));
    }
  }
  return {};
}

Child run_on_oclgrind(const Exercise& exercise, Submission submission, bool finds_races) try {
  const TemporaryFolder folder;
  const std::filesystem::path log_file = folder.path() / "oclgrind.log";
  std::vector<std::string> oclgrind = {"oclgrind", "--log", log_file};
  if (submission.interleaves) {
    // Oclgrind takes each change of turn for an error, and a fatal one must not be crowded out.
    oclgrind.insert(oclgrind.end(), {"--num-threads", "2", "--max-errors", "100000"});
  } else {
    // With one thread, the groups always run in the same order.
    oclgrind.insert(oclgrind.end(), {"--num-threads", "1", "--max-errors", "300"});
    if (finds_races) oclgrind.insert(oclgrind.end(), {"--data-races", "--uniform-writes"});
    // This check stumbles over some vector code, so it is kept for where it matters most.
    if (exercise.uses_local_memory) oclgrind.emplace_back("--uninitialized");
  }
  submission.device = "Oclgrind";
  Child child = run_child(exercise, submission, oclgrind);
  if (std::filesystem::exists(log_file))
    child.errors = parse_oclgrind_log(read_bytes(log_file, 256));
  return child;
} catch (const Error&) {
  return {};  // It has not finished, so the verdict says what was not checked.
}

Fault fault_on_device(const Child& child) {
  if (child.finished()) return child.fault();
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

// The checker's finding is the fault, even if the results are right or the kernel then crashed.
Fault add_results(Fault found, const Child& child) {
  const Fault results = child.fault();
  if (results.what.empty()) return found;
  found.details = results.details + wrap(results.what, "The results: ") + '\n' + found.details;
  if (!results.cause.empty() && !results.cause_is_guess) found.cause = results.cause;
  return found;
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

// What Oclgrind saw adds to a fault that the device showed, and may explain it better.
void add_error(const OclgrindError& error, bool checker_found, Fault& fault) {
  const Fault seen = diagnose(error);
  if (fault.what.empty()) {
    fault = seen;
    return;
  }
  // The checker has shown such an access already, or has kept it from doing harm.
  const bool is_divergence = error.kind == OclgrindError::Kind::divergence;
  if (checker_found && !is_divergence) return;
  fault.details += seen.what + '\n' + seen.details;
  // After a divergent barrier anything can happen, so the pattern of the results means nothing.
  if ((fault.cause_is_guess && !seen.cause.empty()) || is_divergence) fault.cause = seen.cause;
}

// For a kernel that Oclgrind finds right in its own order. What this run finds replaces what the
// device showed, which was luck.
void check_atomics(const Exercise& exercise, Submission submission, Grade& grade) {
  submission.interleaves = true;
  const Child child = run_on_oclgrind(exercise, submission, false);
  const auto stop = std::ranges::find_if(child.errors, &OclgrindError::ends_launch);
  const bool was_stopped = stop != child.errors.end();
  if (child.finished() && was_stopped && stop->kind == OclgrindError::Kind::trap) {
    grade.fault = {"when the work-items take turns at each atomic, it never ends", "",
                   "a loop waits for a value that another item has changed for good. After a "
                   "failed atomic_cmpxchg, try again with the value that it returned."};
  } else if (!child.finished() || was_stopped) {
    grade.not_checked +=
        "updates that take two atomics, because Oclgrind could not finish this kernel";
  } else if (!child.text("what").empty()) {
    grade.fault = child.fault();
  }
}

}  // namespace

std::vector<std::string> under_checker(const std::filesystem::path& report_file) {
  const std::filesystem::path checker = executable_path().parent_path() / "cltour-check";
  if (!std::filesystem::exists(checker)) {
    throw Error(Failure::system,
                fmt::format("the grader needs {}, which is missing", checker.string()));
  }
  // Several sizes may round up to the same launch, and each is to be searched for races.
  return {checker, "--every-launch", "--report", report_file, "--"};
}

std::string unchecked_launches(const Json& report, const std::string& kernel) {
  std::string text;
  for (const auto& [why, kernels] : report["launches"]["reasons"].items()) {
    if (kernels.contains(kernel))
      text += fmt::format("the kernel's bounds and races on this device, because {}. ", why);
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
  const bool has_oclgrind = is_installed("oclgrind");
  std::future<Child> simulation;
  if (has_oclgrind)
    simulation = std::async(std::launch::async, run_on_oclgrind, exercise, submission, false);

  Child child = run_checked(exercise, submission);
  // Two items that write one same value get only a warning from the checker, but it is a race.
  const Fault found = first_inside(exercise, child, {"bounds", "misaligned", "kernel-race"});
  const Fault nan = first_inside(exercise, child, {"nan"});
  const bool checker_found = !found.what.empty();
  Grade grade;
  if (checker_found || (child.finished() && !child.result.contains("was_stopped"))) {
    grade.not_checked = unchecked_launches(child.report, exercise.name);
  } else {
    // The checked copy is slower, and harder to compile. Only the kernel as written can be blamed.
    child = run_child(exercise, submission);
    grade.not_checked =
        "the kernel's bounds and races on this device, because its checked copy crashed or ran "
        "past the time limit. ";
  }
  grade.fault = checker_found ? add_results(found, child) : fault_on_device(child);
  grade.device = child.text("device");
  grade.printed = first_lines(child.printed);
  // A right answer may make a NaN and then drop it.
  if (grade.fault.cause_is_guess && !nan.what.empty()) {
    grade.fault.details += nan.details;
    grade.fault.cause = "the kernel makes a NaN: " + nan.cause;
  }

  if (const std::string too_large = child.text("too_large"); !too_large.empty()) {
    grade.ran_every_size = false;
    grade.not_checked +=
        fmt::format("groups of {}, which are too large for this device. ", too_large);
  }
  Child simulated = has_oclgrind ? simulation.get() : Child{};
  // Oclgrind looks for races only where the checker could not.
  if (simulated.finished() && !simulated.result.contains("was_stopped") && !checker_found &&
      !grade.not_checked.empty())
    simulated = run_on_oclgrind(exercise, submission, true);
  if (grade.fault.what.empty() && !child.result.contains("ran")) {
    if (!simulated.finished()) {
      throw Error(Failure::unsupported, "this exercise needs " + grade.not_checked +
                                            "Try another --device, or install Oclgrind");
    }
    grade.device = "Oclgrind alone, not on " + grade.device;
  }

  const OclgrindError* error = first_cause(simulated.errors);
  if (error ? error->ends_launch() : !simulated.finished()) {
    grade.not_checked += "unset values and divergent barriers, because ";
    grade.not_checked += has_oclgrind ? "Oclgrind could not finish this kernel"
                                      : "Oclgrind is not installed (sudo apt install oclgrind)";
  } else if (error) {
    add_error(*error, checker_found, grade.fault);
  } else if (simulated.text("what").empty()) {
    if (!checker_found && may_use_atomics(submission.file))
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
