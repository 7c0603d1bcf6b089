#include "build_log.hpp"
#include "support/flow_picture.hpp"

using namespace cltour;

namespace {

std::size_t count_of(const Build& build, std::string_view severity) {
  return std::ranges::count(build.diagnostics, severity, &Diagnostic::severity);
}

std::string outcome_of(const Build& build) {
  if (!build.succeeded) return "does not compile";
  return count_of(build, "warning") > 0 ? "compiles, with warnings" : "compiles";
}

Json to_json(const Compiled& compiled) {
  Json::Array diagnostics;
  for (const Diagnostic& one : compiled.build.diagnostics) {
    diagnostics.emplace_back(Json::Object{{"severity", one.severity},
                                          {"file", one.file},
                                          {"line", one.line},
                                          {"column", one.column},
                                          {"message", one.message}});
  }
  return Json::Object{{"file", compiled.file},
                      {"compiled", compiled.build.succeeded},
                      {"log", compiled.build.log},
                      {"diagnostics", diagnostics},
                      {"kernels", compiled.signatures}};
}

// The way that the first file took.
void draw_build(const Compiled& compiled, const std::string& file) {
  const Build& build = compiled.build;
  std::string result = "empty";
  if (!build.diagnostics.empty()) {
    const Diagnostic& first = build.diagnostics.front();
    result = fmt::format("{} at line {}, column {}", first.severity, first.line, first.column);
  }
  draw_flow({{"your file", std::filesystem::path(compiled.file).filename(), ""},
             {"host", "one UTF-8 text", "includes"},
             {"driver", outcome_of(build), "clBuildProgram"},
             {"your file", result, "log"}},
            file);
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-build-log", "Compiles kernels, and shows the compiler's log.",
                           {"cltour-build-log", "cltour-build-log mine.cl other.cl",
                            "cltour-build-log mine.cl --options \"-D TILE=16 -Werror\""});
  command_line.common(options, Draws::picture);
  command_line.list("FILE", options.files, "Your kernel files (default: three examples)");
  command_line.text("--options", "TEXT", options.build_options, "Options for clBuildProgram");
  command_line.flag("--raw", options.raw, "Show the log as the runtime wrote it");
  command_line.parse(argc, argv);
  return options;
}

Verdict judge_files(const std::vector<Compiled>& files) {
  std::vector<std::string> failed;
  for (const Compiled& compiled : files) {
    if (!compiled.build.succeeded) failed.push_back(compiled.file);
  }
  if (!failed.empty()) return {false, join(failed, ", ") + " did not compile"};
  return {true, files.size() == 1 ? "the file compiles"
                                  : fmt::format("all {} files compile", files.size())};
}

int report(const cl::Device& device, const std::vector<Compiled>& files, const Verdict& verdict,
           const Options& options) {
  say_device(device);
  if (options.files.empty()) say("Three examples. The error and the warning are there on purpose.");
  Json::Array entries;
  for (const Compiled& compiled : files) {
    const Build& build = compiled.build;
    say("\n{} {}", compiled.file,
        paint(outcome_of(build), build.succeeded ? Colour::green : Colour::red));
    const std::string_view log = trim(options.raw ? build.raw_log : build.log);
    if (!log.empty()) say("{}", log);
    for (const std::string& signature : compiled.signatures) say("  {}", signature);
    if (build.succeeded && compiled.signatures.empty()) {
      say("  It has no kernels: is the function marked 'kernel'?");
    }
    entries.push_back(to_json(compiled));
  }
  draw_build(files.front(), options.svg);
  return conclude(device, verdict, {{"files", entries}});
}
