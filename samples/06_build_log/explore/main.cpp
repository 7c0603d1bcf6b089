#include "lesson.hpp"
#include "support/report/signature.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

Build build_with_signatures(const cl::Context& context, const std::string& file,
                            const std::string& options) {
  const Build build = try_build_with_warnings(context, file, options + " " + keep_signatures);
  // NVIDIA's compiler fails under that option if a kernel has no parameters, and blames no line.
  return build.succeeded || !build.diagnostics.empty()
             ? build
             : try_build_with_warnings(context, file, options);
}

// Returns its entry in the JSON report.
Json say_build(const Report& report, const std::string& file, const Build& build, bool raw) {
  const bool warned = std::ranges::count(build.diagnostics, "warning", &Diagnostic::severity) > 0;
  report.say("\n{} {}", file,
             !build.succeeded
                 ? paint("does not compile", Colour::red)
                 : paint(warned ? "compiles, with warnings" : "compiles", Colour::green));
  if (const std::string_view log = trim(raw ? build.raw_log : build.log); !log.empty())
    report.say("{}", log);

  std::vector<std::string> signatures;
  if (build.succeeded) {
    for (const std::string& name : kernel_names(build.program)) {
      signatures.push_back(format_signature(make_kernel(build.program, name)));
      report.say("  {}", signatures.back());
    }
    if (signatures.empty()) report.say("  It has no kernels: is the function marked 'kernel'?");
  }
  Json diagnostics = Json::array();
  for (const Diagnostic& one : build.diagnostics) {
    diagnostics.push_back({{"severity", one.severity},
                           {"file", one.file},
                           {"line", one.line},
                           {"column", one.column},
                           {"message", one.message}});
  }
  return {{"file", file},
          {"compiled", build.succeeded},
          {"log", build.log},
          {"diagnostics", diagnostics},
          {"kernels", signatures}};
}

// The file from afar, a bar for each of its first lines, with the lines that the log blames.
void draw_build(Svg& svg, const std::string& file, const Build& build) {
  svg.text({0, svg.bottom() + 16}, std::filesystem::path(file).filename().string(), title_text);
  const double top = svg.bottom() + 8;
  const std::string text =
      std::filesystem::is_regular_file(file) ? decode_text(read_bytes(file, 16), file) : "";
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t i = 0; i < std::min<std::size_t>(lines.size(), 200); ++i) {
    const Point at{0, top + 14 * static_cast<double>(i)};
    const auto blame = std::ranges::find_if(build.diagnostics, [&](const Diagnostic& one) {
      return one.file == file && one.line == i + 1;
    });
    const bool blamed = blame != build.diagnostics.end();
    svg.box(at, std::min(3.0 * static_cast<double>(lines[i].size()), 300.0), 10,
            blamed ? alarm_ink : grey_fill, "none");
    if (blamed) svg.text({310, at.y + 5}, blame->severity + ": " + shortened(blame->message, 70));
  }
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::vector<std::string> files;
  std::string build_options;
  bool raw = false;
  CommandLine command_line("cltour-build-log", "Compiles kernels, and shows the compiler's log.",
                           {"cltour-build-log", "cltour-build-log mine.cl other.cl",
                            "cltour-build-log mine.cl --options \"-D TILE=16 -Werror\""});
  command_line.common(options, Draws::picture);
  command_line.list("FILE", files, "Your kernel files (default: three examples)");
  command_line.text("--options", "TEXT", build_options, "Options for clBuildProgram");
  command_line.flag("--raw", raw, "Show the log as the runtime wrote it");
  command_line.parse(argc, argv);
  for (const std::string& file : files) protect_kernel(file, build_options);

  setenv("CUDA_CACHE_DISABLE", "1", 0);  // NVIDIA's cache keeps a program, but not its warnings.
  const TemporaryFolder scratch;  // So that a build's own temporary files go with it on Ctrl-C.
  setenv("TMPDIR", scratch.path().c_str(), 1);
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  report.show_device(device);
  const bool examples = files.empty();
  if (examples) {
    for (const std::string name : {"missing_semicolon.cl", "warning.cl", "good.cl"}) {
      files.push_back(options.kernel("build_log/" + name));
    }
    report.say("\nThe first example has an error. This is the driver's own log of it:\n{}",
               trim(build_with_log(context, device, read_bytes(files[0], 16), "").log));
    report.say(
        "\nAll three examples, with readable logs. The error and the warning are on purpose.");
  }

  Svg svg;
  Json entries;
  Build build;
  std::vector<std::string> failed;
  for (const std::string& file : files) {
    build = build_with_signatures(context, file, build_options);
    entries.push_back(say_build(report, file, build, raw));
    if (!options.svg.empty()) draw_build(svg, file, build);
    if (!build.succeeded && (!examples || file == files.back())) failed.push_back(file);
  }
  svg.save(options.svg);

  Verdict verdict{true, files.size() == 1 ? "the file compiles"
                                          : fmt::format("all {} files compile", files.size())};
  if (!failed.empty()) {
    verdict = {false, join(failed, ", ") + " did not compile"};
  } else if (examples) {
    std::vector<float> values = random_floats(100, 1);
    const std::vector<float> squares = run_square(context, device, build.program, values);
    for (float& value : values) value *= value;
    verdict = compare(squares, values, 1);
    verdict.text = "the good kernel ran, and " + verdict.text;
  }
  report.add({{"files", entries}});
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
