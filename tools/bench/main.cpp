// Our matrix multiply beside OpenBLAS, MKL, CLBlast and cuBLAS, whichever are installed.
#include <cstdlib>

#include "bench.hpp"
#include "peers.hpp"

using namespace cltour;

namespace {

bool has_shape(const Options& options) {
  const auto [m, k, n] = options.operands.shape;
  return m + k + n > 0;
}

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-bench", "Times our matrix multiply beside other libraries'.",
                           {"cltour-bench", "cltour-bench -m 512 -k 512 -n 512 --rounds 31",
                            "cltour-bench --sweep --svg sweep.svg"});
  command_line.common(options);
  options.operands.add_shape_to(command_line);
  command_line.count("--rounds", options.rounds,
                     "Timed runs of each (default 11, or 3 on a slow device)", 10000);
  command_line.flag("--no-pin", options.no_pin,
                    "Pin neither PoCL's threads nor the peers' (default: all)");
  command_line.flag("--no-clblast", options.no_clblast,
                    "Leave out CLBlast, which is slow on a CPU");
  command_line.flag("--transposed", options.transposed, "Also time ours with A, or B, transposed");
  command_line.flag("--sweep", options.sweep, "Time random shapes, and sum up the ratios");
  command_line.count("--shapes", options.sweep_shapes, "How many shapes --sweep draws", 10000);
  command_line.count("--seed", options.seed, "Which shapes --sweep draws");
  command_line.output("--svg", options.svg, "Chart the sweep");
  command_line.parse(argc, argv);
  if (options.sweep && has_shape(options))
    throw bad_input("--sweep draws its own shapes: leave out -m, -k and -n");
  if (!options.sweep && !options.svg.empty()) throw bad_input("--svg charts a sweep: add --sweep");
  if (!options.sweep &&
      (options.sweep_shapes != Options().sweep_shapes || options.seed != Options().seed))
    throw bad_input("--shapes and --seed are for a sweep: add --sweep");
  options.no_pin = options.no_pin || !can_pin_threads();
  return options;
}

// Large products, then small ones, vectors, small batches and long sums.
std::vector<Shape> full_shapes(const cl::Device& device) {
  if (device_kind(device) == "GPU") {
    return {{4096, 4096, 4096}, {4093, 4099, 4091}, {8192, 512, 8192}, {1024, 1024, 1024},
            {512, 512, 512},    {256, 256, 256},    {128, 128, 128},   {8192, 8192, 1},
            {1, 8192, 8192},    {32, 4096, 4096},   {4096, 4096, 64},  {128, 65536, 128},
            {100000, 64, 64}};
  }
  return {{2048, 2048, 2048}, {1024, 1024, 1024}, {1531, 2053, 1021}, {256, 256, 256},
          {4096, 4096, 1},    {2048, 2048, 16},   {128, 32768, 128},  {128, 1152, 361}};
}

// A slow or small device gets the same shapes in miniature.
std::size_t divisor_for(const cl::Device& device) {
  const std::size_t largest = device_kind(device) == "GPU" ? 8192 : 4096;
  return largest / suitable_side(device, largest);
}

std::vector<Shape> usual_shapes(const cl::Device& device, std::size_t divisor) {
  std::vector<Shape> shapes = full_shapes(device);
  for (auto& [m, k, n] : shapes)
    m = divide_up(m, divisor), k = divide_up(k, divisor), n = divide_up(n, divisor);
  return shapes;
}

Table table_of(const Comparison& comparison) {
  const Timing& ours = comparison.timings[0];
  Table table;
  for (const Timing& timing : comparison.timings) {
    table.push_back({{"name", timing.name, format_size(comparison.shape)},
                     {"ms", timing.ms, "ms", "{:.3f}"},
                     {"gflops", 2e-6 * comparison.multiply_adds() / timing.ms, "GFLOP/s", "{:.1f}"},
                     {"", timing.ms / ours.ms, ours.name + " is", "{:.3f}x"},
                     {"max_error", timing.check.max_error, "max error", "{:.1e}"},
                     {"version", timing.version, ""},
                     {"correct", correct_or_null(timing.check.verdict)}});
  }
  return table;
}

Verdict verdict_on(const std::vector<Comparison>& comparisons) {
  std::vector<Verdict> verdicts;
  for (const Comparison& comparison : comparisons) {
    for (const Timing& timing : comparison.timings) {
      verdicts.push_back(timing.check.verdict);
      verdicts.back().text.insert(
          0, fmt::format("{} at {}: ", timing.name, format_size(comparison.shape)));
    }
  }
  verdicts.push_back({true, "every contender's product matches the host's"});
  return first_wrong(verdicts);
}

int run_benchmark(int argc, char** argv, Report& report) {
  Options options = parse_options(argc, argv);
  setenv("POCL_AFFINITY", options.no_pin ? "0" : "1", 1);
  setenv("NVIDIA_TF32_OVERRIDE", "0", 1);

  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const Gemm gemm(context, device, options.kernel("gemm"));
  const std::size_t divisor = divisor_for(device);
  if (options.rounds == 0) options.rounds = divisor == 1 ? 11 : 3;
  report.show_device(device);
  report.say(
      "Driver {}. Medians of {} rounds on the host's clock, with the data in place; threads {}.",
      device.getInfo<CL_DRIVER_VERSION>(), options.rounds,
      options.no_pin ? "not pinned" : "pinned");

  std::vector<Shape> shapes = options.sweep ? sweep_shapes(options.sweep_shapes, options.seed)
                                            : usual_shapes(device, divisor);
  if (has_shape(options)) shapes.resize(1);

  std::vector<Comparison> comparisons;
  Json entries;
  for (const Shape& shape : shapes) {
    comparisons.push_back(compare(options.operands.load(device, shape), gemm, queue, options));
    const Table table = table_of(comparisons.back());
    if (options.sweep)
      say_sweep_row(report, comparisons.back());
    else
      report.say_text('\n' + format_table(table));
    entries.push_back({{"shape", comparisons.back().shape}, {"results", to_json(table)}});
  }
  report.add({{"shapes", entries}});
  clear_clblast_cache();
  if (options.sweep) show_sweep(report, comparisons, device, options);
  return report.show_verdict(verdict_on(comparisons));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, run_benchmark);
}
