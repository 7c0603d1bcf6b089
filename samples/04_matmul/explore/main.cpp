#include "lesson.hpp"
#include "matmul.hpp"

using namespace cltour;

namespace {

bool uses_default_matrices(const Options& options) {
  const Shape& shape = options.operands.shape;
  return options.operands.a_file.empty() && shape.m + shape.k + shape.n == 0;
}

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-matmul", "Multiplies two matrices: C = A B.",
                           {"cltour-matmul --item 6,1", "cltour-matmul --no-guard",
                            "cltour-matmul -m 500 -k 300 -n 200 --local 16x8",
                            "cltour-matmul --a a.npy --b b.csv --out c.npy"});
  command_line.common(options, Draws::picture);
  options.operands.add_shape_to(command_line);
  command_line.size("--local", options.local, "The work-group: columns x rows, such as 4x4");
  command_line.position("--item", options.item, "Explain the work-item X,Y");
  command_line.flag("--no-guard", options.no_guard, "Leave out the kernel's bounds check");
  options.operands.add_files_to(command_line);
  command_line.parse(argc, argv);

  if (!options.local.empty() && options.local.size() != 2) {
    throw bad_input("--local needs two dimensions, columns first, such as 4x4");
  }
  if (!options.item.empty() && options.item.size() != 2) {
    throw bad_input("--item needs two dimensions, the column first, such as 4,1");
  }
  return options;
}

Operands load_operands(const Options& options, const cl::Device& device) {
  Operands operands = options.operands.load(device, {3, 5, 6});
  if (uses_default_matrices(options)) {  // Tenths, so that the reader can check an element by hand.
    for (float& value : operands.a.values) value = std::round(value * 10) / 10 + 0.0F;
    for (float& value : operands.b.values) value = std::round(value * 10) / 10 + 0.0F;
  }
  return operands;
}

std::vector<Size> local_sizes(const Options& options, const Operands& operands,
                              const cl::Device& device, const cl::Kernel& kernel) {
  std::vector<Size> sizes = {{6, 3}, {3, 3}, {4, 4}};
  if (options.no_guard) sizes = {{4, 4}};
  if (!uses_default_matrices(options)) sizes = {{8, 8}};
  for (Size& local : sizes) local = to_size(fitting_group(kernel, device, to_range(local)));
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  if (!options.local.empty()) sizes = {options.local};
  for (const Size& local : sizes) check_local_size(local, device, kernel);

  const Size global = round_up({operands.n(), operands.m()}, sizes.back());
  if (!options.item.empty() && (options.item[0] >= global[0] || options.item[1] >= global[1])) {
    throw bad_input("there is no item {} in a launch of {}: ids start at 0, column first",
                    format_position(options.item), format_size(global));
  }
  return sizes;
}

// Each matrix is followed by as much memory as the padding items could reach, so that they do no
// harm. What follows C is the sentinels.
Run run_safely(const cl::CommandQueue& queue, const cl::Program& program, const Operands& operands,
               const Size& local, bool no_guard) {
  const auto [m, k, n] = Shape{operands.m(), operands.k(), operands.n()};
  const Size global = round_up({n, m}, local);
  // A guarded kernel needs no room, but sentinels, up to a million, still catch a wrong guard.
  const std::size_t a_length = (no_guard ? global[1] : std::min(global[1], m + 1)) * k;
  const std::size_t b_length = k * n + global[0] - n;
  const std::size_t c_reach = global[1] * n + global[0] - n;
  const std::size_t c_length = (no_guard ? c_reach : std::min(c_reach, m * n + (1 << 20))) + 1;
  const auto bytes = [](std::size_t length) { return static_cast<double>(length * sizeof(float)); };
  check_buffers_fit({bytes(a_length), bytes(b_length), bytes(c_length)},
                    queue.getInfo<CL_QUEUE_DEVICE>(), "the padded launch");
  std::vector<float> a = operands.a.values, b = operands.b.values, c = poisoned(c_length);
  a.resize(a_length);
  b.resize(b_length);

  const Progress progress("multiplying");
  const cl::Event launch = multiply(queue.getInfo<CL_QUEUE_CONTEXT>(), queue, program, a, b, c, m,
                                    k, n, local[0], local[1]);
  std::vector<float> sentinels(c.begin() + static_cast<std::ptrdiff_t>(m * n), c.end());
  c.resize(m * n);
  return {local, global, ms_or_null(launch), {m, n, std::move(c)}, std::move(sentinels)};
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  const cl::Device device = select_device(options.device);
  const Operands operands = load_operands(options, device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program =
      build_program(context, options.kernel("matmul.cl"), options.no_guard ? "-D NO_GUARD" : "");

  std::vector<Run> runs;
  for (const Size& local : local_sizes(options, operands, device, make_kernel(program, "matmul"))) {
    runs.push_back(run_safely(queue, program, operands, local, options.no_guard));
  }
  return show_runs(report, device, operands, runs, options);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
