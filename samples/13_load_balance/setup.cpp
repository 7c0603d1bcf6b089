#include "load_balance.hpp"
#include "support/text_cells.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-load-balance", "Shares one matrix multiply between two devices.",
                           {"cltour-load-balance -m 2048 -k 2048 -n 2048",
                            "cltour-load-balance --devices gpu,cpu --share 0.9"});
  options.add_to(command_line);
  options.operands.add_shape_to(command_line);
  const auto read_share = [&options](const std::string& text) {
    options.share = parse_cell(text, contains(text, ",") ? ',' : '.');
    if (options.share && *options.share >= 0 && *options.share <= 1) return;
    throw Error(Failure::bad_input, fmt::format("'{}' is not a number from 0 to 1", text));
  };
  command_line.custom("--share", "F", read_share,
                      "The first device's part, 0 to 1, instead of balancing");
  command_line.count("--repeat", options.repeats, "Timed runs of each split", 10000);
  command_line.parse(argc, argv);
  pin_pocl_threads();
  return options;
}

Operands load_operands(const Options& options, const DevicePair& pair) {
  const std::size_t side =
      is_simulator(pair.devices[0]) || is_simulator(pair.devices[1]) ? 16 : 1024;
  const Shape& given = options.operands.shape;
  const Shape shape{given.m ? given.m : side, given.k ? given.k : side, given.n ? given.n : side};
  for (const cl::Device& device : pair.devices) check_product_fits(shape, device);
  return random_operands(shape.m, shape.k, shape.n);
}

Worker::Worker(const cl::Context& context, const cl::Device& device, const Operands& operands,
               const Options& options)
    : queue(context, device),
      choice(gemm::choose(gemm::best_step(device, operands), device, gemm::load_tuning(device))),
      multiplier(queue, choice, options),
      buffers{buffer_from(context, poisoned(operands.a.values.size())),
              buffer_from(context, poisoned(operands.b.values.size())),
              buffer_from(context, poisoned(operands.m() * operands.n()))} {}

namespace {

// Memory is pinned for one driver, so prefer a GPU's.
const cl::CommandQueue& queue_to_pin_for(const std::array<Worker, 2>& workers) {
  return workers[device_kind(workers[1].queue.getInfo<CL_QUEUE_DEVICE>()) == "GPU" ? 1 : 0].queue;
}

}  // namespace

HostMatrices::HostMatrices(const std::array<Worker, 2>& workers, const Operands& operands)
    : k(operands.k()),
      n(operands.n()),
      a(queue_to_pin_for(workers), operands.m() * k),
      b(queue_to_pin_for(workers), k * n),
      c(queue_to_pin_for(workers), operands.m() * n) {
  std::ranges::copy(operands.a.values, a.values.begin());
  std::ranges::copy(operands.b.values, b.values.begin());
}
