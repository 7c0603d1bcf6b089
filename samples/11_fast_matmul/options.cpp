#include "fast_matmul.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  std::vector<std::string> names = {"all", "best"};
  for (const gemm::Step& step : gemm::steps()) names.push_back(step.name);

  Options options;
  CommandLine command_line(
      "cltour-fast-matmul", "Multiplies matrices with ever faster kernels.",
      {"cltour-fast-matmul --svg ladder.svg",
       "cltour-fast-matmul --kernel best -m 2000 -k 3000 -n 1000",
       "cltour-fast-matmul --a a.npy --b b.npy --out c.npy", "cltour-fast-matmul --tune"});
  command_line.common(options, Draws::picture);
  options.operands.add_shape_to(command_line);
  command_line.choice("--kernel", options.kernel_name, names,
                      "Default all, or best with files or --tune");
  command_line.count("--repeat", options.repeats, "Timed runs of each kernel", 10000);
  command_line.flag("--tune", options.tune, "Search for the best tile sizes, and keep them");
  command_line.count("--budget", options.tune_seconds,
                     "Seconds after which --tune starts no new candidate");
  options.operands.add_files_to(command_line);
  command_line.parse(argc, argv);
  pin_pocl_threads();

  const bool wants_an_answer = options.tune || !options.operands.a_file.empty();
  if (options.kernel_name.empty()) options.kernel_name = wants_an_answer ? "best" : "all";
  return options;
}

Shape default_shape(const cl::Device& device, const Options& options) {
  std::size_t side = options.kernel_name == "best" ? 1024 : 500;
  if (device_kind(device) == "GPU")
    side = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() >= 100 ? 4096 : 1024;
  if (is_simulator(device)) side = 20;
  return {side, side, side};
}

std::vector<const gemm::Step*> steps_to_run(const cl::Device& device, const Operands& operands,
                                            const Options& options) {
  if (options.kernel_name == "best") return {&gemm::best_step(device, operands)};
  if (options.kernel_name != "all") return {&gemm::step_named(options.kernel_name)};
  std::vector<const gemm::Step*> steps;
  for (const gemm::Step& step : gemm::steps()) {
    if (gemm::reason_against(step, device, &operands).empty()) steps.push_back(&step);
  }
  return steps;
}
