#include "memory.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::size_t size = 0;
  std::string mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-memory",
                           "Measures the device's two roofs, and holds kernels against them.",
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
      std::ranges::max(measurements, {}, &Measurement::ms).ms / measurements[0].ms;
  if (!verdict.correct || slowdown < clearly) {
    return verdict_on_mistake(
        verdict, fmt::format("it costs only time, and no launch took {} times as long as the first",
                             clearly));
  }
  verdict.text += fmt::format(", but a launch took {:.1f} times as long as the first", slowdown);
  verdict.slow = true;
  return verdict;
}

int show_mistake(Report& report, const Bench& bench, const std::string& mistake) {
  const bool occupancy = mistake == "occupancy";
  const auto measurements = occupancy ? measure_occupancy(bench) : measure_divergence(bench);
  Table table;
  for (const Measurement& one : measurements) {
    table.push_back({{"name", one.name, "launch"},
                     {"ms", one.ms, "ms", "{:.3f}"},
                     {"", one.ms / measurements[0].ms, "against the first", "{:.2f}x"}});
  }
  report.say("");
  report.show_table("runs", table);
  report.say("");
  report.say_wrapped(occupancy
                         ? "Each launch does the same copy. The more local memory a group claims, "
                           "the fewer groups a GPU holds at once, to run while others wait."
                         : "In each launch, half of the items take each branch. Where items that "
                           "run in step disagree, they all sit through both.");
  if (device_kind(bench.device) != "GPU")
    report.say_wrapped("This device is no GPU, so expect little difference here.");
  return report.show_verdict(verdict_on_slowdown(measurements));
}

// The driver's own copy, to show whether ours is a fair roof.
double driver_copy_gb_s(const Bench& bench) {
  const std::size_t bytes = bytes_of(bench.values);
  const double ms = median_ms(bench.queue, [&] {
    bench.queue.enqueueCopyBuffer(bench.matrices.in, bench.matrices.out, 0, 0, bytes);
  });
  return billions_a_second(2 * static_cast<double>(bytes), ms);
}

Table table_of(const std::vector<Measurement>& kernels, const Roofs& roofs) {
  Table table;
  for (const Measurement& kernel : kernels) {
    const double intensity = kernel.launch.operations / kernel.launch.bytes;
    const double share = kernel.share_of(roofs);
    table.push_back(
        {{"kernel", kernel.name, "kernel"},
         {"bytes", kernel.launch.bytes},
         {"operations", kernel.launch.operations},
         {"", intensity, "operations a byte", "{:.2f}"},
         {"ms", kernel.ms, "ms", "{:.3f}"},
         {"", kernel.gb_s(), "GB/s", "{:.1f}"},
         {"", kernel.gflops(), "GFLOP/s", "{:.1f}"},
         {"roof", intensity < roofs.gflops / roofs.gb_s ? "bandwidth" : "peak", "its roof"},
         {"share_of_roof", share, "reached", ShownAs{fmt::format("{:.1f}%", 100 * share)}}});
  }
  return table;
}

int show_roofline(Report& report, const Bench& bench, const cl::Program& program) {
  const std::size_t side = bench.matrices.side;
  std::vector<float> sums(multiply_adds_count(side));
  std::ranges::transform(std::span(bench.values).first(sums.size()), sums.begin(),
                         after_multiply_adds);
  std::vector<Measurement> kernels = {
      bench.measure("copy", copy(bench.context, bench.options.kernel("copy.cl"), bench.matrices),
                    bench.values),
      bench.measure("multiply_adds", multiply_adds(program, bench.matrices), sums, 1100)};
  const Roofs roofs{kernels[0].gb_s(), kernels[1].gflops()};
  const double driver_gb_s = driver_copy_gb_s(bench);

  report.say("Matrices of {0} by {0} floats, {1} each\n", side,
             format_bytes(bytes_of(bench.values)));
  report.say("  bandwidth  {:.1f} GB/s (the driver's own copy: {:.1f} GB/s)", roofs.gb_s,
             driver_gb_s);
  report.say("  peak       {:.1f} GFLOP/s", roofs.gflops);
  report.say("  The roofs meet at {:.1f} operations a byte.", roofs.gflops / roofs.gb_s);
  if (2 * bytes_of(bench.values) <= bench.device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>())
    report.say("  Both matrices fit in the cache, so this is not the memory's bandwidth.");
  report.add({{"bandwidth_gb_s", roofs.gb_s},
              {"driver_copy_gb_s", driver_gb_s},
              {"peak_gflops", roofs.gflops}});

  std::ranges::move(measure_transposes(bench), std::back_inserter(kernels));
  std::ranges::move(measure_earlier_kernels(bench), std::back_inserter(kernels));
  report.say("");
  report.show_table("kernels", table_of(kernels, roofs));
  draw_roofline(bench, roofs, kernels);
  return report.show_verdict(verdict_on_all(kernels));
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = build_multiply_adds(context, options.kernel("multiply_adds.cl"));
  const std::size_t side = options.size != 0 ? options.size : choose_side(queue, program);
  check_vectors_fit(3, side * side, device);
  Bench bench{options, device, context, queue, random_floats(side * side, 1)};
  bench.matrices = upload(context, side, bench.values);

  report.show_device(device);
  report.add({{"size", side}});
  return options.mistake.empty() ? show_roofline(report, bench, program)
                                 : show_mistake(report, bench, options.mistake);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
