#include <numeric>

#include "cache.hpp"
#include "lesson.hpp"
#include "support/cli/run_self.hpp"
#include "support/draw/bar_chart.hpp"
#include "support/support.hpp"

using namespace cltour;
namespace fs = std::filesystem;

namespace {

struct Options : CommonOptions {
  std::string from, mistake, cache_folder = default_cache_folder();
  std::size_t rounds = spirv_rounds, repeats = 1;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-binaries", "Times a start from source, from a saved binary and from SPIR-V.",
      {"cltour-binaries --repeat 5", "cltour-binaries --from binary --cache my-cache --rounds 9",
       "cltour-binaries --mistake stale"});
  command_line.common(options, Draws::picture);
  command_line.choice("--from", options.from, {"source", "binary", "spirv"}, "Start once, from");
  command_line.text("--cache", "DIR", options.cache_folder,
                    "Keep the binary here (default ~/.cache/cltour)");
  command_line.count("--rounds", options.rounds, "The kernel's -D ROUNDS", 10000);
  command_line.count("--repeat", options.repeats, "Starts of each kind", 100);
  command_line.choice("--mistake", options.mistake, {"stale", "no-build"}, "Make a mistake");
  command_line.parse(argc, argv);
  if (options.cache_folder.empty()) throw bad_input("--cache: name a folder");
  if (!options.from.empty() && !options.mistake.empty())
    throw bad_input("choose one of --from and --mistake");
  if (!options.svg.empty() && !(options.from + options.mistake).empty())
    throw bad_input("--svg draws the comparison, which --from and --mistake leave out");
  return options;
}

// SPIR-V is a list of 32-bit words, of which the first is a magic number. The last ends a function.
std::string read_spirv(const fs::path& file) {
  std::string bytes = read_bytes(file, 16);
  if (bytes.size() % 4 == 0 && bytes.starts_with("\x03\x02\x23\x07") &&
      bytes.ends_with(std::string_view("\x38\0\1\0", 4)))
    return bytes;
  throw bad_input("{} is not SPIR-V, or is cut short: lesson 19 says how to make it",
                  file.string());
}

Verdict check_program(const cl::Context& context, const cl::Program& program, std::size_t rounds,
                      double* launch_ms = nullptr) {
  std::vector<cl_uint> values(256);
  std::iota(values.begin(), values.end(), 1);
  const Stopwatch launch;
  const std::vector<cl_uint> actual = run_stir(context, program, values);
  if (launch_ms) *launch_ms = launch.ms();
  const std::vector<cl_uint> expected = stir_on_host(values, static_cast<cl_uint>(rounds));
  const auto [found, wanted] = std::ranges::mismatch(actual, expected);
  if (found == actual.end())
    return {true, fmt::format("all {} values match the host's", values.size())};
  return {false,
          fmt::format("value {} should be {} and is {}", found - actual.begin(), *wanted, *found)};
}

// The first launch is timed too, since a driver may put off part of the compiling until then.
int start_once(Report& report, const Options& options, const Recipe& recipe) {
  report.add({{"from", options.from}});
  cl::Program program;
  const Stopwatch build;
  if (options.from == "source") {
    program = from_source(recipe);
  } else if (options.from == "spirv") {
    program = from_spirv(recipe.context, recipe.device, read_spirv(options.kernel("stir.spv")));
    report.say("stir.spv was made with -D ROUNDS={}, which no option can change now.",
               spirv_rounds);
  } else {
    const Cached cached = use_cache(report, recipe, options.cache_folder);
    report.add({{"found", cached.found}, {"kept", cached.kept}});
    program = cached.program;
  }
  const double build_ms = build.ms();
  double launch_ms = 0;
  const Verdict verdict = check_program(
      recipe.context, program, options.from == "spirv" ? spirv_rounds : options.rounds, &launch_ms);
  report.say("The program took {:.1f} ms, and its first launch {:.1f} ms.", build_ms, launch_ms);
  report.add({{"build_ms", build_ms}, {"launch_ms", launch_ms}});
  return report.show_verdict(verdict);
}

// One start of a process, from asking for the program to having its first result.
struct Start {
  double build_ms = 0, launch_ms = 0;

  double total_ms() const { return build_ms + launch_ms; }
};

// A driver remembers much for as long as a process lives, so only a new process shows a start.
Start start_process(const Options& options, const std::string& from, const fs::path& driver_cache,
                    std::vector<Verdict>& verdicts) {
  ProcessOptions settings;
  for (const char* name :
       {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR"}) {
    settings.environment[name] = driver_cache;
  }
  const ChildRun child = run_self(options,
                                  {"--from=" + from, "--cache=" + options.cache_folder,
                                   fmt::format("--rounds={}", options.rounds)},
                                  settings);
  const Json& report = child.report;
  if (report.empty()) {
    throw Error(Failure::system,
                fmt::format("the start from {} gave no result: {}\n{}", from,
                            child.timed_out ? "it took too long" : child.signal, trim(child.err)));
  }
  if (report.value("found", "fresh") != "fresh") {
    throw Error(Failure::system, "the saved binary was " + report.value("found", "") +
                                     " at the next start. Is another run using the same --cache?");
  }
  verdicts.push_back({report["correct"], "from " + from + ", " + report.value("verdict", "")});
  return {report["build_ms"], report["launch_ms"]};
}

TableRow median_row(const std::string& from, const char* driver_cache,
                    const std::vector<Start>& starts) {
  const char* label = from == "source" ? "source" : from == "binary" ? "saved binary" : "SPIR-V";
  const Start start = median(starts, &Start::total_ms);
  return {{"from", from, "from", ShownAs{label}},
          {"driver_cache", driver_cache, "driver's cache"},
          {"build_ms", start.build_ms, "build ms", "{:.1f}"},
          {"launch_ms", start.launch_ms, "first launch ms", "{:.1f}"},
          {"total_ms", start.total_ms(), "total ms", "{:.1f}"}};
}

void draw_starts(const Table& table, const std::string& svg_file) {
  Svg svg;
  svg.text({0, 6}, "The time to a first result, with the driver's own cache empty and warm",
           title_text);
  draw_bar_chart(svg, table,
                 {.labels = {"from", "driver's cache"},
                  .value = "total ms",
                  .unit = "ms",
                  .parts = {"build ms", "first launch ms"}});
  svg.save(svg_file);
}

int compare_starts(Report& report, const Options& options, const Recipe& recipe) {
  const Cached cached = use_cache(report, recipe, options.cache_folder);
  if (!cached.kept)
    throw Error(Failure::system, "there is no saved binary to time: give --cache another folder");
  std::vector<std::string> origins = {"source", "binary"};
  if (takes_spirv(recipe.device)) origins.emplace_back("spirv");

  Table table;
  std::vector<Verdict> verdicts;
  for (const std::string& from : origins) {
    const Progress progress("timing a start from " + from);
    std::vector<Start> cold, warm;
    for (std::size_t run = 0; run < options.repeats; ++run) {
      const TemporaryFolder driver_cache;  // The first start fills it for the second.
      cold.push_back(start_process(options, from, driver_cache.path(), verdicts));
      warm.push_back(start_process(options, from, driver_cache.path(), verdicts));
    }
    table.push_back(median_row(from, "empty", cold));
    table.push_back(median_row(from, "warm", warm));
  }
  report.add({{"found", cached.found}});
  report.say("\nEach row is a new process:");
  report.show_table("starts", table);
  draw_starts(table, options.svg);
  if (origins.size() == 2) report.say("SPIR-V is left out: {}.", spirv_needs);
  verdicts.push_back({true, fmt::format("all {} starts give the host's result", verdicts.size())});
  return report.show_verdict(first_wrong(verdicts));
}

// Neither mistake touches the cache's file.
int make_mistake(Report& report, const Options& options, Recipe recipe) {
  report.add({{"mistake", options.mistake}});
  const std::string binary = binary_of(from_source(recipe));
  if (options.mistake == "stale") {
    const std::string old_options =
        std::exchange(recipe.options, fmt::format("-D ROUNDS={}", options.rounds + 1));
    const cl::Program program = from_binary(recipe, binary);
    report.say("A binary from \"{}\" was built with \"{}\". The driver made no complaint.",
               old_options, recipe.options);
    const Verdict verdict = check_program(recipe.context, program, options.rounds + 1);
    return report.show_verdict(
        verdict_on_mistake(verdict, "the old binary gives the new result too"));
  }
  report.say("The binary is loaded, but not built.");
  const cl::Program program(recipe.context, {recipe.device},
                            cl::Program::Binaries{{binary.begin(), binary.end()}});
  const Verdict verdict = verdict_on_mistake(check_program(recipe.context, program, options.rounds),
                                             "this driver lets that pass, which others do not");
  return report.show_verdict(verdict);
}

void refuse_includes(std::string source) {
  std::erase_if(source, [](char c) { return c == ' ' || c == '\t'; });
  if (contains(source, "#include"))
    throw bad_input("the key would miss a change to an #include: put its text in the source");
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  const cl::Device device = select_device(options.device);
  report.show_device(device);
  const fs::path file = options.kernel("stir.cl");
  const Recipe recipe{cl::Context(device), device, decode_text(read_bytes(file, 16), file),
                      fmt::format("-D ROUNDS={}", options.rounds)};
  refuse_includes(recipe.source);
  if (!options.mistake.empty()) return make_mistake(report, options, recipe);
  return options.from.empty() ? compare_starts(report, options, recipe)
                              : start_once(report, options, recipe);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
