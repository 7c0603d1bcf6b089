// Runs any OpenCL program, and reports its mistakes. See docs/check.md.
#include <algorithm>
#include <optional>

#include "faults.hpp"
#include "oclgrind.hpp"
#include "tools/intercept/launcher/launcher.hpp"

using namespace cltour;
using namespace cltour::check;
using namespace cltour::intercept;

namespace {

std::vector<Suppression> load_suppressions(const std::string& file) {
  if (file.empty()) return {};
  const std::string text = decode_text(read_bytes(file, 16), file);
  try {
    return parse_suppressions(text);
  } catch (const Error& error) {
    throw Error(error.failure(), fmt::format("{}: {}", file, error.what()));
  }
}

int explain_code(Report& report, const std::string& text) {
  const cl_int code = parse_error_code(text);
  report.say("{} ({})", error_name(code), code);
  report.say_wrapped(fmt::format("{}.", error_cause(code)), "  Usual cause: ");
  report.add({{"code", code}, {"name", error_name(code)}, {"cause", error_cause(code)}});
  return 0;
}

void suppress(const std::vector<Suppression>& suppressions, Journals& journals) {
  for (std::vector<Diagnosis>* reports : {&journals.findings, &journals.warnings}) {
    journals.suppressed += std::erase_if(*reports, [&](const Diagnosis& report) {
      return std::ranges::any_of(suppressions,
                                 [&](const Suppression& one) { return suppresses(one, report); });
    });
  }
}

void set_up_twins(const std::filesystem::path& folder, const char* mode) {
  const std::filesystem::path rewriter =
      executable_path().parent_path() / "../libexec/cltour-instrument";
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  setenv(rewriter_variable, std::filesystem::exists(rewriter) ? rewriter.c_str() : "", 1);
  setenv(library_path_variable, libraries ? libraries : "", 1);
  setenv(twin_folder_variable, folder.c_str(), 1);
  setenv(source_cache_variable,
         absolute(user_folder("XDG_CACHE_HOME", ".cache") / "sources").c_str(), 1);
  setenv(mode_variable, mode, 1);
  if (*mode) ask_for_builds_from_source();
}

int run_checker(int argc, char** argv, Report& report) {
  std::string report_file, svg_file, suppression_file;
  std::optional<std::string> code;
  bool strict = false, kernels = false, host_only = false, every_launch = false;
  CommandLine command_line(
      "cltour-check", "Finds mistakes in an OpenCL program: in its calls, and inside its kernels.",
      {"cltour-check -- cltour-queue-sync --sync none",
       "cltour-check --strict --report findings.json -- python3 mine.py",
       "cltour-check --explain -54"});
  command_line.flag("--strict", strict, "Exit with 1 for a warning too");
  command_line.flag("--every-launch", every_launch,
                    "Look for races inside every launch, not only the first of each shape");
  command_line.flag("--host-only", host_only,
                    "Run the kernels as they are, and check only the host's calls");
  command_line.flag("--kernels", kernels,
                    "Run on Oclgrind, which also sees unset values and divergent barriers");
  command_line.output("--report", report_file, "Save the findings as JSON");
  command_line.output("--svg", svg_file, "Draw the commands around each finding");
  command_line.input("--suppressions", suppression_file, "Leave out the findings listed here");
  command_line.custom(
      "--explain", "CODE", [&](const std::string& text) { code = text; },
      "Explain an error code, given by number or name");
  const std::vector<std::string> command = parse_with_program(command_line, argc, argv);
  if (code && !command.empty()) throw bad_input("--explain takes a code, and runs no program");
  if (code) return explain_code(report, *code);
  if (command.empty()) throw bad_input("name a program: cltour-check -- PROGRAM ARGS");
  if (every_launch + host_only + kernels > 1)
    throw bad_input("choose one of --every-launch, --host-only and --kernels");
  protect_command(command);
  const std::vector<Suppression> suppressions = load_suppressions(suppression_file);

  const TemporaryFolder journal_folder, twin_folder, oclgrind_folder;
  const bool looks_inside = !host_only && !kernels;
  set_up_twins(twin_folder.path(), !looks_inside  ? ""
                                   : every_launch ? "every-launch"
                                                  : "first-launches");
  std::optional<Oclgrind> oclgrind;
  if (kernels) oclgrind.emplace(oclgrind_folder.path());
  const Ending ending =
      run_intercepted("cltour-check", command, journal_folder_variable, journal_folder.path());
  Journals journals = read_journals(journal_folder.path(), command);
  journals.launches.is_counted = looks_inside;
  if (oclgrind) oclgrind->add_findings(journals);
  if (ending.left_running)
    journals.not_modelled.insert("a process that still runs in the background");
  suppress(suppressions, journals);
  fold_faults(journals);

  if (journals.processes == 0) {
    write_standard_error(
        wrap(fmt::format("no OpenCL call was seen, so nothing was checked. {}", why_no_calls),
             "cltour-check: "));
  } else {
    write_standard_error(format_report(journals));
  }
  say_if_failed("cltour-check", ending);
  const bool is_unexplained =
      journals.findings.empty() && journals.warnings.empty() && journals.suppressed == 0;
  if (ending.status != 0 && is_unexplained && journals.commands > 0 && !kernels)
    write_standard_error(
        "cltour-check: to look for unset values and divergent barriers too, add --kernels, and "
        "give the program a small input\n");
  const Json members = to_json(journals);
  if (!report_file.empty()) replace_file(report_file, json_text(members));
  draw_findings(journals.findings, svg_file);
  report.add(members);

  if (!journals.findings.empty() || (strict && !journals.warnings.empty()))
    return static_cast<int>(Failure::wrong_result);
  if (ending.status != 0) return ending.status;
  return journals.processes == 0 ? static_cast<int>(Failure::system) : 0;
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, run_checker);
}
