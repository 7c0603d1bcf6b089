// Our matrix multiply beside OpenBLAS, CLBlast and cuBLAS, whichever are installed.
#include <cstdlib>

#include "peers.hpp"
#include "support/cli/operand_options.hpp"
#include "support/support.hpp"
#include "support/verify/product_check.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  OperandOptions operands;
  std::size_t rounds = 11;
  bool no_pin = false;
  bool no_clblast = false;
};

Contender ours(const gemm::Variant& variant, const Operands& operands,
               const cl::CommandQueue& queue, const Options& options) {
  const auto multiplier =
      std::make_shared<gemm::Multiplier>(queue, variant, options.kernel("gemm"));
  const gemm::Buffers buffers = upload(operands, queue);
  const auto multiply = [=, &operands] {
    multiplier->enqueue(buffers, {operands.m(), operands.k(), operands.n()}).back().wait();
  };
  return {variant.step->name, "ours, untuned", multiply, reader_of(buffers.c, operands, queue)};
}

std::vector<Contender> contenders_for(const Operands& operands, const cl::CommandQueue& queue,
                                      const Options& options) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const gemm::Variant best = gemm::choose_best(queue, options.kernel("gemm"), {}, operands.k());
  std::vector<Contender> all = {ours(best, operands, queue, options)};
  if (best.step->made_for == gemm::DeviceKind::tensor_cores) {
    all.push_back(
        ours(gemm::choose(gemm::step_named("double-buffered"), queue, options.kernel("gemm")),
             operands, queue, options));
  }
  const auto add = [&all](const char* name, const std::optional<Contender>& peer) {
    if (peer) return all.push_back(*peer);
    note(fmt::format("{} is not installed", name));
  };
  const int threads = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  if (device_kind(device) == "CPU")
    add("OpenBLAS", load_openblas(operands, threads, !options.no_pin));
  if (contains(platform_name(device), "NVIDIA")) add("cuBLAS", load_cublas(operands));
  if (!options.no_clblast) add("CLBlast", load_clblast(operands, queue));
  return all;
}

// They take turns, so that a change in the machine's speed touches all alike.
std::vector<double> median_times(const std::vector<Contender>& contenders, std::size_t rounds) {
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Progress progress(
          fmt::format("round {} of {}: {}", round + 1, rounds, contenders[i].name));
      contenders[i].multiply();  // Untimed: it wakes the threads and fills the caches.
      const Stopwatch stopwatch;
      contenders[i].multiply();
      times[i].push_back(stopwatch.ms());
      // OpenBLAS's threads spin for a while after a call, which would slow the next contender.
      if (contenders[i].name == "OpenBLAS")
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
  }
  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

Json compare_on(const Operands& operands, const cl::CommandQueue& queue, const Options& options,
                std::vector<Verdict>& verdicts) {
  const std::vector<Contender> contenders = contenders_for(operands, queue, options);
  const std::vector<double> times = median_times(contenders, options.rounds);
  const Size shape = operands.shape();

  Table table = {
      {format_size(shape), "ms", "GFLOP/s", contenders[0].name + " is", "max error", ""}};
  Json results = Json::array();
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const ProductCheck check = check_product(operands, contenders[i].result());
    const double gflops = 2e-6 * static_cast<double>(product(shape)) / times[i];
    verdicts.push_back({check.verdict.correct, contenders[i].name + ": " + check.verdict.text,
                        check.verdict.conclusive});
    table.push_back({contenders[i].name, fmt::format("{:.3f}", times[i]),
                     fmt::format("{:.1f}", gflops), fmt::format("{:.3f}x", times[i] / times[0]),
                     fmt::format("{:.1e}", check.max_error), contenders[i].version});
    results.push_back({{"name", contenders[i].name},
                       {"version", contenders[i].version},
                       {"ms", times[i]},
                       {"gflops", gflops},
                       {"max_error", check.max_error},
                       {"correct", check.verdict.correct}});
  }
  say("");
  say_table(table, "lrrrrl");
  return {{"shape", shape}, {"results", results}};
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CommandLine command_line("cltour-bench", "Times our matrix multiply beside other libraries'.",
                           {"cltour-bench", "cltour-bench -m 512 -k 512 -n 512 --rounds 31"});
  command_line.common(options);
  options.operands.add_shape_to(command_line);
  command_line.count("--rounds", options.rounds, "Timed runs of each", 10000);
  command_line.flag("--no-pin", options.no_pin,
                    "Pin neither PoCL's threads nor OpenBLAS's (default: both)");
  command_line.flag("--no-clblast", options.no_clblast,
                    "Leave out CLBlast, which is slow on a CPU");
  command_line.parse(argc, argv);
  options.no_pin = options.no_pin || !can_pin_threads();
  setenv("POCL_AFFINITY", options.no_pin ? "0" : "1", 1);
  setenv("NVIDIA_TF32_OVERRIDE", "0", 1);

  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  say_device(device);
  say("Driver {}. Medians of {} rounds on the host's clock, with the data in place; threads {}.",
      device.getInfo<CL_DRIVER_VERSION>(), options.rounds,
      options.no_pin ? "not pinned" : "pinned");

  std::vector<Shape> shapes = {{2048, 2048, 2048}, {1024, 1024, 1024}, {1531, 2053, 1021}};
  if (device_kind(device) == "GPU")
    shapes = {{4096, 4096, 4096}, {4093, 4099, 4091}, {8192, 512, 8192}};
  if (const Shape& given = options.operands.shape; given.m + given.k + given.n > 0)
    shapes.resize(1);

  Json shapes_run = Json::array();
  std::vector<Verdict> verdicts;
  for (const Shape& shape : shapes) {
    shapes_run.push_back(
        compare_on(options.operands.load(device, shape), queue, options, verdicts));
  }
  verdicts.push_back({true, "every contender's product matches the host's"});
  return conclude(device, first_wrong(verdicts), {{"shapes", shapes_run}});
} catch (...) {
  return report_failure();
}
