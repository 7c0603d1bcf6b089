// The parent's side of grading a kernel. Whatever the kernel does, it does in a child process.
#include <future>

#include "grader.hpp"
#include "interleave.hpp"
#include "support/os/process.hpp"

namespace cltour::exercise {
namespace {

struct Child {
  ProcessResult process;
  Json result = Json::object();

  std::string text(const char* key) const { return result.value(key, ""); }
  bool finished() const { return process.exit_code == 0; }
  Fault fault() const {
    return {text("what"), text("details"), text("cause"), result.value("guess", false)};
  }
};

Child run_child(std::vector<std::string> command, const std::filesystem::path& result_file,
                const ProcessOptions& options) {
  command.insert(command.end(), {"--result", result_file});
  Child child{run_process(command, options)};
  if (std::filesystem::exists(result_file))
    child.result = Json::parse(read_bytes(result_file, 256));
  return child;
}

Fault fault_on_device(const Child& child) {
  if (child.finished()) return child.fault();
  const std::string during = child.text("running");
  // An exit status of ours means that the fault is not the kernel's: no driver, an unreadable
  // file, or a device without images.
  const int status = child.process.exit_code;
  if (status == 2 || status == 3 || status == 77) {
    const std::string_view message = child.process.err;
    const std::size_t start = message.rfind("error: ");
    throw Error(
        static_cast<Failure>(status),
        std::string(trim(start == std::string_view::npos ? message : message.substr(start + 7))));
  }
  // Nor is it if the kernel was not running, or if something else killed the child.
  if (during.empty() || child.process.signal == "Killed") {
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

Child run_on_oclgrind(std::vector<std::string> oclgrind, const std::vector<std::string>& command,
                      const std::filesystem::path& result_file, std::size_t wait_s) {
  oclgrind.insert(oclgrind.begin(), "oclgrind");
  oclgrind.insert(oclgrind.end(), command.begin(), command.end());
  return run_child(oclgrind, result_file,
                   {.environment = {{"CLTOUR_DEVICE", ""}}, .time_limit_s = wait_s});
}

// For a kernel that Oclgrind finds right in its own order. What this run finds replaces what the
// device showed, which was luck.
void check_atomics(std::vector<std::string> command, const std::filesystem::path& folder,
                   std::size_t wait_s, Grade& grade) {
  const std::filesystem::path log_file = folder / "interleaved.log";
  command.emplace_back("--interleave");
  // Oclgrind takes each change of turn for an error, and a fatal one must not be crowded out.
  const Child child =
      run_on_oclgrind({"--num-threads", "2", "--max-errors", "100000", "--log", log_file}, command,
                      folder / "interleaved.json", wait_s);
  const std::string log = child.finished() ? read_bytes(log_file, 256) : "";
  if (contains(log, "Encountered trap")) {
    grade.fault = {"when the work-items take turns at each atomic, it never ends", "",
                   "a loop waits for a value that another item has changed for good. After a "
                   "failed atomic_cmpxchg, try again with the value that it returned."};
  } else if (!child.finished() || contains(log, "FATAL")) {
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
  const TemporaryFolder folder;
  const std::filesystem::path log_file = folder.path() / "oclgrind.log";
  const std::string file = submission.file;
  const std::string path = file.starts_with('-') ? "./" + file : file;
  const std::vector<std::string> command = {
      executable_path(), "check",
      exercise.name,     path,
      "--time-limit",    std::to_string(submission.time_limit_s)};

  // The children time the kernel themselves.
  const std::size_t wait_s = patience_s + submission.time_limit_s;
  std::future<Child> simulation;
  if (is_installed("oclgrind")) {
    // With one thread, the groups always run in the same order.
    std::vector<std::string> options = {
        "--data-races", "--uniform-writes", "--num-threads", "1", "--max-errors", "300", "--log",
        log_file};
    // This check stumbles over some vector code, so it is kept for where it matters most.
    if (exercise.uses_local_memory) options.emplace_back("--uninitialized");
    simulation = std::async(std::launch::async, run_on_oclgrind, options, command,
                            folder.path() / "simulated.json", wait_s);
  }
  std::vector<std::string> on_device = command;
  on_device.insert(on_device.end(), {"--device", submission.device});
  const Child child = run_child(on_device, folder.path() / "device.json", {.time_limit_s = wait_s});
  Grade result{fault_on_device(child), child.text("device"), first_lines(child.process.out)};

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
    result.not_checked += unseen + "Oclgrind is not installed (sudo apt install oclgrind)";
    return result;
  }
  const std::string log = std::filesystem::exists(log_file) ? read_bytes(log_file, 256) : "";
  Fault& fault = result.fault;
  const Fault seen = read_oclgrind_log(log);
  const bool gave_up = contains(seen.what, "FATAL") || (seen.what.empty() && !simulated.finished());
  if (gave_up) {
    result.not_checked += unseen + "Oclgrind could not finish this kernel";
  } else if (fault.what.empty()) {
    fault = seen;
    if (seen.what.empty() && !simulated.text("what").empty()) {
      fault = simulated.fault();
      fault.what = (result.ran_every_size ? "it is right on this device only. On Oclgrind, "
                                          : "on Oclgrind, ") +
                   fault.what;
    }
  } else if (!seen.what.empty()) {
    fault.details += seen.what + '\n' + seen.details;
    // After a divergent barrier anything can happen, so the pattern of the results means nothing.
    if ((fault.cause_is_guess && !seen.cause.empty()) || contains(seen.what, "divergence"))
      fault.cause = seen.cause;
  }
  const bool passed_simulation = !gave_up && seen.what.empty() && simulated.text("what").empty();
  if (passed_simulation && may_use_atomics(decode_text(read_bytes(file, 16), file)))
    check_atomics(command, folder.path(), wait_s, result);
  return result;
}

}  // namespace cltour::exercise
