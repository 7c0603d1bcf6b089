#include "lesson.hpp"
#include "mistakes.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::size_t size = 0;
  std::string mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-memory",
                           "Measures the device's two roofs, and holds a transpose against them.",
                           {"cltour-memory --svg roofline.svg", "cltour-memory --size 1000",
                            "cltour-memory --mistake divergence"});
  command_line.common(options, Draws::picture);
  command_line.custom(
      "--size", "N",
      [&](const std::string& given) { options.size = parse_number(given, 16, 46340); },
      "The side of the matrices, from 16 (default: to suit the device)");
  command_line.choice("--mistake", options.mistake, {"occupancy", "divergence"}, "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.mistake.empty() && !options.svg.empty())
    throw bad_input("--svg draws the roofline, which --mistake does not measure: leave one out");
  return options;
}

Verdict verdict_on_all(const std::vector<Measurement>& measurements) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(measurements.size() + 1);
  for (const Measurement& one : measurements) verdicts.push_back(one.verdict);
  verdicts.push_back({true, fmt::format("all {} results match the host's", measurements.size())});
  return first_wrong(verdicts);
}

// These mistakes cost only time, so they show if a launch is clearly slower than the first.
Verdict verdict_on_slowdown(const std::vector<Measurement>& measurements) {
  constexpr double clearly = 1.5;
  Verdict verdict = verdict_on_all(measurements);
  const double slowdown =
      std::ranges::max(measurements, {}, [](const Measurement& one) { return one.work.ms; })
          .work.ms /
      measurements[0].work.ms;
  if (!verdict.correct || slowdown < clearly) {
    return verdict_on_mistake(
        verdict, fmt::format("it costs only time, and no launch took {} times as long as the first",
                             clearly));
  }
  verdict.text += fmt::format(", but a launch took {:.1f} times as long as the first", slowdown);
  verdict.slow = true;
  return verdict;
}

int show_mistake(Report& report, const Options& options, const cl::CommandQueue& queue,
                 std::size_t side) {
  const bool occupancy = options.mistake == "occupancy";
  const cl::Program program =
      build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), options.kernel("idle_lanes.cl"));
  const auto measurements =
      (occupancy ? measure_occupancy : measure_divergence)(queue, program, side * side);
  Table table;
  for (const auto& [work, verdict] : measurements) {
    table.push_back({{"name", work.name, "launch"},
                     {"ms", work.ms, "ms", "{:.3f}"},
                     {"", work.ms / measurements[0].work.ms, "against the first", "{:.2f}x"}});
  }
  report.say("");
  report.show_table("runs", table);
  report.say("");
  report.say_wrapped(occupancy
                         ? "Each launch does the same copy. The more local memory a group claims, "
                           "the fewer groups a GPU holds at once, to run while others wait."
                         : "In each launch, half of the items take each branch. Where items that "
                           "run in step disagree, they all sit through both.");
  if (device_kind(queue.getInfo<CL_QUEUE_DEVICE>()) != "GPU")
    report.say_wrapped("This device is no GPU, so expect little difference here.");
  return report.show_verdict(verdict_on_slowdown(measurements));
}

std::vector<Measurement> measure_transposes(const cl::CommandQueue& queue, const std::string& file,
                                            std::size_t side) {
  const std::vector<float> matrix = random_floats(side * side, 1);
  std::vector<float> expected(side * side), result;
  // In strips, since the host's cache dislikes columns too.
  for (std::size_t top = 0; top < side; top += 8) {
    for (std::size_t x = 0; x < side; ++x) {
      for (std::size_t y = top; y < std::min(top + 8, side); ++y)
        expected[x * side + y] = matrix[y * side + x];
    }
  }
  std::vector<Measurement> measurements;
  for (const char* kernel : {"naive", "coalesced", "padded"}) {
    const std::string name = fmt::format("transpose, {}", kernel);
    const Progress progress("timing " + name);
    const double ms = transpose(queue, file, kernel, matrix, side, result);
    const Verdict verdict = compare(result, expected, 0);
    measurements.push_back({{name, 2.0 * static_cast<double>(bytes_of(matrix)), 0, ms},
                            {verdict.correct, name + ": " + verdict.text}});
  }
  return measurements;
}

TableRow row_of(const Work& work, const Roofs& roofs) {
  const double share = roofs.share_reached(work);
  return {{"kernel", work.name, "kernel"},
          {"bytes", work.bytes},
          {"operations", work.operations},
          {"ms", work.ms, "ms", "{:.3f}"},
          {"", work.gb_s(), "GB/s", "{:.1f}"},
          {"", work.gflops(), "GFLOP/s", "{:.1f}"},
          {"roof", roofs.name_for(work), "its roof"},
          {"share_of_roof", share, "reached", ShownAs{fmt::format("{:.1f}%", 100 * share)}}};
}

int show_roofline(Report& report, const Options& options, const cl::CommandQueue& queue,
                  std::size_t side) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const MeasuredRoofs measured = measure_roofs(queue, options.kernel_folder(), side);
  const double driver_gb_s = measured.copy.bytes / copy_ms(queue, side * side) / 1e6;
  const Roofs roofs{std::max(measured.copy.gb_s(), driver_gb_s), measured.arithmetic.gflops()};
  report.say("Matrices of {0} by {0} floats, {1} each\n", side,
             format_bytes(measured.copy.bytes / 2));
  report.say("  bandwidth  {:.1f} GB/s, the faster of our copy and the driver's", roofs.gb_s);
  report.say("  peak       {:.1f} GFLOP/s", roofs.gflops);
  report.say("  The roofs meet at {:.1f} operations a byte.", roofs.gflops / roofs.gb_s);
  if (measured.copy.bytes <= static_cast<double>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()))
    report.say("  Both matrices fit in the cache, so this is not the memory's bandwidth.");
  report.add({{"bandwidth_gb_s", roofs.gb_s},
              {"driver_copy_gb_s", driver_gb_s},
              {"peak_gflops", roofs.gflops}});

  std::vector<Measurement> measurements =
      measure_transposes(queue, options.kernel("transpose.cl"), side);
  measurements.insert(measurements.begin(),
                      {{measured.copy, measured.verdict}, {measured.arithmetic, measured.verdict}});
  Table table;
  std::vector<Work> kernels;
  for (const auto& [work, verdict] : measurements)
    table.push_back(row_of(kernels.emplace_back(work), roofs));
  report.say("");
  report.show_table("kernels", table);
  Svg svg;
  draw_roofline(svg, device, roofs, kernels);
  svg.save(options.svg);
  return report.show_verdict(verdict_on_all(measurements));
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const std::size_t side =
      options.size != 0 ? options.size
                        : side_for_roofs(queue, options.kernel("multiply_adds.cl").parent_path());
  check_vectors_fit(2, side * side, device);
  report.show_device(device);
  report.add({{"size", side}});
  return (options.mistake.empty() ? show_roofline : show_mistake)(report, options, queue, side);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
