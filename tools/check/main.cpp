// Runs any OpenCL program, and reports the commands that nothing orders. See docs/check.md.
#include <algorithm>

#include "check.hpp"

using namespace cltour;
using namespace cltour::check;

namespace {

constexpr const char* why_no_calls =
    "no OpenCL call was seen, so nothing was checked. The program may make none; or be linked "
    "statically, or be set-user-ID; or clear its environment; or open a loader that has no layers "
    "with dlopen.";

std::vector<Suppression> load_suppressions(const std::string& file) {
  if (file.empty()) return {};
  const std::string text = decode_text(read_bytes(file, 16), file);
  try {
    return parse_suppressions(text);
  } catch (const Error& error) {
    throw Error(error.failure(), fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  std::vector<std::string> command;
  std::string report_file, svg_file, suppression_file;
  CommandLine command_line(
      "cltour-check", "Finds missing synchronization in an OpenCL program.",
      {"cltour-check -- cltour-queue-sync --sync none",
       "cltour-check --report findings.json --svg findings.svg -- python3 mine.py"});
  command_line.list("PROGRAM", command, "The program and its arguments, after --");
  command_line.text("--report", "FILE", report_file, "Save the findings as JSON");
  command_line.text("--svg", "FILE", svg_file, "Draw the commands around each finding");
  command_line.text("--suppressions", "FILE", suppression_file,
                    "Leave out the findings listed here");
  command_line.parse(static_cast<int>(dashes - argv), argv);
  if (dashes != argv + argc) command.insert(command.end(), dashes + 1, argv + argc);
  if (command.empty()) throw bad_input("name a program: cltour-check -- PROGRAM ARGS");
  const std::vector<Suppression> suppressions = load_suppressions(suppression_file);

  const TemporaryFolder folder;
  const int status = run_checked(command, folder.path());
  Journals journals = read_journals(folder.path());
  journals.suppressed = std::erase_if(journals.findings, [&](const Report& finding) {
    return std::ranges::any_of(suppressions,
                               [&](const Suppression& one) { return suppresses(one, finding); });
  });

  if (journals.processes == 0) {
    fmt::print(stderr, "{}", wrap(why_no_calls, "cltour-check: "));
  } else {
    fmt::print(stderr, "{}", format_report(journals));
  }
  if (status != 0) fmt::print(stderr, "cltour-check: the program ended with status {}\n", status);
  if (!report_file.empty()) replace_file(report_file, json_text(to_json(journals)));
  draw_findings(journals.findings, svg_file);
  print_json(to_json(journals));

  if (!journals.findings.empty()) return static_cast<int>(Failure::wrong_result);
  return status == 0 && journals.processes == 0 ? static_cast<int>(Failure::system) : status;
} catch (...) {
  return report_failure();
}
