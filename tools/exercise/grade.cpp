// The parent's side of grading a kernel. Whatever the kernel does, it does in a child process.
#include <fstream>
#include <future>

#include "grader.hpp"
#include "interleave.hpp"
#include "support/cli/run_self.hpp"

namespace cltour::exercise {
namespace {

// A child that ran grade_here.
struct Child {
  ProcessResult process;
  Json result = Json::object();
  std::string printed;
  std::vector<OclgrindError> errors;

  std::string text(const char* key) const { return result.value(key, ""); }
  bool finished() const { return process.exit_code == 0; }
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
  Child child{run_self({.device = submission.device}, arguments,
                       {.time_limit_s = overhead_limit_s + submission.time_limit_s}, wrapper)};
  if (std::filesystem::exists(result_file))
    child.result = Json::parse(read_bytes(result_file, 256));
  child.printed = start_of(printf_file);
  return child;
}

Child run_on_oclgrind(const Exercise& exercise, Submission submission) try {
  const TemporaryFolder folder;
  const std::filesystem::path log_file = folder.path() / "oclgrind.log";
  std::vector<std::string> oclgrind = {"oclgrind", "--log", log_file};
  if (submission.interleaves) {
    // Oclgrind takes each change of turn for an error, and a fatal one must not be crowded out.
    oclgrind.insert(oclgrind.end(), {"--num-threads", "2", "--max-errors", "100000"});
  } else {
    // With one thread, the groups always run in the same order.
    oclgrind.insert(oclgrind.end(), {"--num-threads", "1", "--max-errors", "300", "--data-races",
                                     "--uniform-writes"});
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

// A value that is not set is often the effect of another error, so any other comes first.
const OclgrindError* first_cause(const std::vector<OclgrindError>& errors) {
  for (const OclgrindError& error : errors) {
    if (error.kind != OclgrindError::Kind::uninitialized &&
        error.kind != OclgrindError::Kind::too_many)
      return &error;
  }
  return errors.empty() ? nullptr : errors.data();
}

// For a kernel that Oclgrind finds right in its own order. What this run finds replaces what the
// device showed, which was luck.
void check_atomics(const Exercise& exercise, Submission submission, Grade& grade) {
  submission.interleaves = true;
  const Child child = run_on_oclgrind(exercise, submission);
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

std::string first_lines(std::string_view text) {
  const std::string start = shortened(trim(text), 2000);
  const std::vector<std::string_view> lines = split(start, '\n');
  const std::size_t count = std::min<std::size_t>(lines.size(), 12);
  return join({lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count)}, "\n") +
         (lines.size() > count ? "\n..." : "");
}

Grade grade_kernel(const Exercise& exercise, const Submission& submission) {
  std::future<Child> simulation;
  if (is_installed("oclgrind"))
    simulation = std::async(std::launch::async, run_on_oclgrind, exercise, submission);
  const Child child = run_child(exercise, submission);
  Grade result{fault_on_device(child), child.text("device"), first_lines(child.printed)};

  const std::string unseen = "reads out of bounds, races and divergent barriers, because ";
  const std::string too_large = child.text("too_large");
  result.ran_every_size = too_large.empty();
  const std::string unrun =
      result.ran_every_size
          ? ""
          : fmt::format("groups of {}, which are too large for this device. ", too_large);
  const Child simulated = simulation.valid() ? simulation.get() : Child{};
  if (result.fault.what.empty() && !child.result.contains("ran") && !simulated.finished()) {
    throw Error(Failure::unsupported,
                "this exercise needs " + unrun + "Try another --device, or install Oclgrind");
  }
  result.not_checked = unrun;
  if (!child.result.contains("ran") && result.fault.what.empty())
    result.device = "Oclgrind alone, not on " + result.device;
  if (!is_installed("oclgrind")) {
    result.not_checked += unseen + no_oclgrind;
    return result;
  }
  Fault& fault = result.fault;
  const OclgrindError* error = first_cause(simulated.errors);
  const Fault seen = error ? diagnose(*error) : Fault{};
  const bool gave_up = error ? error->ends_launch() : !simulated.finished();
  if (gave_up) {
    result.not_checked += unseen + "Oclgrind could not finish this kernel";
  } else if (fault.what.empty()) {
    fault = seen;
    if (!error && !simulated.text("what").empty()) {
      fault = simulated.fault();
      fault.what = (result.ran_every_size ? "it is right on this device only. On Oclgrind, "
                                          : "on Oclgrind, ") +
                   fault.what;
    }
  } else if (error) {
    fault.details += seen.what + '\n' + seen.details;
    // After a divergent barrier anything can happen, so the pattern of the results means nothing.
    if ((fault.cause_is_guess && !seen.cause.empty()) ||
        error->kind == OclgrindError::Kind::divergence)
      fault.cause = seen.cause;
  }
  const bool passed_simulation = !gave_up && !error && simulated.text("what").empty();
  if (passed_simulation &&
      may_use_atomics(decode_text(read_bytes(submission.file, 16), submission.file)))
    check_atomics(exercise, submission, result);
  return result;
}

}  // namespace cltour::exercise
