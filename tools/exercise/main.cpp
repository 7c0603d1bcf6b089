// Exercises in writing kernels and repairing host programs, and their grader. See
// docs/exercises.md.
#include <cstdio>

#include "grader.hpp"
#include "workspace.hpp"

using namespace cltour;
using namespace cltour::exercise;

namespace {

struct Options : CommonOptions {
  std::string command = "list";
  std::string name;
  std::string file;
  std::string folder = ".";
  std::string result_file, printf_file;
  std::size_t time_limit_s = 0;
  bool interleaves = false;
};

// A host program also starts the driver and builds its kernel, so it gets longer.
Submission submission_of(const Exercise& exercise, const std::filesystem::path& file,
                         const Options& options) {
  const std::size_t usual_s = exercise.subject == Subject::host ? 30 : 10;
  return {file, options.device, options.time_limit_s != 0 ? options.time_limit_s : usual_s,
          options.interleaves};
}

// With no name, the first that is not solved.
const Exercise& exercise_named(const std::string& name, const Workspace& workspace) {
  std::vector<std::string> names;
  for (const Exercise& exercise : all_exercises()) {
    if (name.empty() ? !workspace.is_solved(exercise)
                     : name == exercise.name || name == exercise.file_name())
      return exercise;
    names.push_back(exercise.name);
  }
  if (name.empty()) throw bad_input("all are solved, so name one of: {}", join(names, ", "));
  throw bad_input("there is no exercise named '{}'. Choose one of: {}", name, join(names, ", "));
}

// `version` is "start" or "solutions".
std::string shipped_file(const Exercise& exercise, const char* version, const Options& options) {
  const std::string name = fmt::format("{}/{}", version, exercise.file_name());
  return exercise.subject == Subject::host ? host_programs() / name
                                           : options.kernel("exercises/" + name);
}

int list(Report& report, const Workspace& workspace) {
  Table table;
  for (const Exercise& exercise : all_exercises()) {
    const bool solved = workspace.is_solved(exercise);
    table.push_back({{"name", exercise.name, "exercise"},
                     {"solved", solved, "", ShownAs{solved ? "solved" : "-"}},
                     {"goal", exercise.goal, "goal"},
                     {"lesson", exercise.lesson, "lesson"}});
  }
  report.show_table("exercises", table);
  const auto has_file = [&](const Exercise& one) {
    return std::filesystem::exists(workspace.file_of(one));
  };
  if (!has_file(all_exercises().front())) {
    report.say("\nTo begin: cltour-exercise init my-kernels");
  } else if (!std::ranges::all_of(all_exercises(), has_file)) {
    report.say("\n{}", workspace.how_to_get_files());
  }
  return 0;
}

int init(Report& report, const Options& options) {
  if (options.name.empty()) throw bad_input("name a folder: cltour-exercise init DIR");
  std::vector<std::filesystem::path> starting_files;
  for (const Exercise& exercise : all_exercises())
    starting_files.emplace_back(shipped_file(exercise, "start", options));
  const std::size_t copied = Workspace::init(options.name, starting_files);
  report.say("Copied {} starting files to {}, and kept {} that were there.", copied, options.name,
             all_exercises().size() - copied);
  report.say("Go there, run cltour-exercise watch, and edit {}.cl.", all_exercises().front().name);
  report.add({{"folder", options.name}, {"copied", copied}});
  return 0;
}

int hint(Report& report, const Exercise& exercise, const Workspace& workspace,
         const Options& options) {
  const std::size_t count = exercise.hints.size();
  const std::size_t next = workspace.take_hint(exercise);
  for (std::size_t i = 0; i < count; ++i) {
    if (i == next || next == count)
      report.say_wrapped(exercise.hints[i], fmt::format("Hint {} of {}: ", i + 1, count));
  }
  if (next == count)
    report.say("That is all. The worked solution is {}",
               shipped_file(exercise, "solutions", options));
  report.add({{"hint", exercise.hints[std::min(next, count - 1)]}, {"hints", count}});
  return 0;
}

int check(Report& report, const Exercise& exercise, const std::filesystem::path& file,
          const Workspace& workspace, const Options& options) {
  if (!std::filesystem::is_regular_file(file)) {
    throw bad_input("there is no file {}{}", file.string(),
                    options.file.empty() ? ". " + workspace.how_to_get_files() : "");
  }
  const std::string source = read_bytes(file, 16);
  const Submission submission = submission_of(exercise, file, options);
  const bool is_host = exercise.subject == Subject::host;
  const Grade result =
      is_host ? grade_host(exercise, submission) : grade_kernel(exercise, submission);
  const Fault& fault = result.fault;
  const bool right = fault.what.empty();
  if (right) workspace.mark_solved(exercise, source);

  report.say("Checking {} on {}", file.string(), result.device);
  if (!result.printed.empty())
    report.say("\nThe {} printed:\n{}", is_host ? "program" : "kernel", result.printed);
  if (!fault.details.empty()) report.say_text("\n" + fault.details);
  if (!fault.cause.empty()) report.say_text("\n" + wrap(fault.cause, "Likely cause: "));
  if (!result.not_checked.empty())
    report.say_text("\n" + wrap(result.not_checked, "Not checked: "));
  if (right) report.say("Compare yours with {}", shipped_file(exercise, "solutions", options));
  const std::string success =
      exercise.name +
      (result.ran_every_size ? fmt::format(" is right for all {} sizes", exercise.sizes.size())
                             : " is right for the sizes that could be run") +
      (result.not_checked.empty() ? "" : ", but not everything was checked");
  const Verdict verdict{right, right ? success : fault.what, result.not_checked.empty()};
  report.add({{"exercise", exercise.name},
              {"device", result.device},
              {"details", fault.details},
              {"cause", fault.cause},
              {"not_checked", result.not_checked}});
  return report.show_verdict(verdict);
}

// Editors save in many ways, some by removing the file first. Comparing contents copes with all.
void wait_for_change(const std::filesystem::path& file, const std::string& old) {
  for (std::string now = old; now == old || now.empty(); now = contents_of(file)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

int watch(Report& report, const Workspace& workspace, const Options& options) {
  if (report.is_json()) throw bad_input("watch has no --json: use check");
  std::vector<std::string> skipped;
  for (const Exercise& exercise : all_exercises()) {
    const std::filesystem::path file = workspace.file_of(exercise);
    while (!std::filesystem::exists(file) || !workspace.is_solved(exercise)) {
      const std::string checked = contents_of(file);
      report.say("\n=== {}: {} (lesson {}) ===", exercise.name, exercise.goal, exercise.lesson);
      try {
        if (check(report, exercise, file, workspace, options) == 0) break;
      } catch (const Error& error) {
        if (error.failure() == Failure::unsupported) {
          report.say("Skipped: {}", error.what());
          skipped.push_back(exercise.name);
          break;
        }
        if (error.failure() != Failure::bad_input || !std::filesystem::exists(file)) throw;
        report.say("{}", error.what());
      }
      report.say("\nEdit {} and save it. For a hint: cltour-exercise hint {}. Ctrl-C stops.",
                 file.string(), exercise.name);
      wait_for_change(file, checked);
    }
  }
  if (!skipped.empty()) {
    throw Error(Failure::unsupported,
                "the others are solved, but this device cannot run " + join(skipped, ", "));
  }
  report.say("\nAll {} exercises are solved.", all_exercises().size());
  return 0;
}

int run_grader(int argc, char** argv, Report& report) {
  Options options;
  CommandLine command_line(
      "cltour-exercise",
      "Grades the kernels that you write, and the host programs that you repair.",
      {"cltour-exercise init my-kernels", "cltour-exercise watch --dir my-kernels",
       "cltour-exercise check transpose mine.cl", "cltour-exercise hint transpose"});
  command_line.common(options);
  command_line.choice("COMMAND", options.command, {"list", "init", "check", "hint", "watch"},
                      "One of");
  command_line.text("NAME", "", options.name, "The exercise; for init, the folder");
  command_line.text("FILE", "", options.file,
                    "For check: your answer (default NAME.cl or NAME.cpp)");
  command_line.text("--dir", "DIR", options.folder,
                    "The folder that init made (default: this one)");
  command_line.count("--time-limit", options.time_limit_s,
                     "Seconds for a launch (default 10), or for a host program (default 30)", 3600);
  command_line.output("--result", options.result_file, "Grade in this process, and report here");
  command_line.output("--printf", options.printf_file, "Keep what the kernel prints here");
  command_line.flag("--interleave", options.interleaves, "Take turns at each atomic");
  for (const char* for_children : {"--result", "--printf", "--interleave"})
    command_line.hide(for_children);
  command_line.parse(argc, argv);

  const Workspace workspace(options.folder);
  if (options.command == "list") return list(report, workspace);
  if (options.command == "init") return init(report, options);
  if (options.command == "watch")
    return watch(report, options.name.empty() ? workspace : Workspace(options.name), options);
  const Exercise& exercise = exercise_named(options.name, workspace);
  if (options.command == "hint") return hint(report, exercise, workspace, options);
  if (options.result_file.empty()) {
    return check(report, exercise,
                 options.file.empty() ? workspace.file_of(exercise).string() : options.file,
                 workspace, options);
  }
  protect_input("the answer", workspace.file_of(exercise));
  protect_kernel(options.file);
  // Under --json, it would be mixed with the driver's remarks on standard error.
  if (!options.printf_file.empty() && !std::freopen(options.printf_file.c_str(), "w", stdout))
    throw Error(Failure::system, "cannot write " + options.printf_file);
  grade_here(exercise, submission_of(exercise, options.file, options), options.result_file);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, run_grader);
}
