#include <cmath>

#include "matmul.hpp"

using namespace cltour;

namespace {

bool uses_default_matrices(const Options& options) {
  const Shape& shape = options.operands.shape;
  return options.operands.a_file.empty() && shape.m + shape.k + shape.n == 0;
}

}  // namespace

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
    throw Error(Failure::bad_input, "--local needs two dimensions, columns first, such as 4x4");
  }
  if (!options.item.empty() && options.item.size() != 2) {
    throw Error(Failure::bad_input, "--item needs two dimensions, the column first, such as 4,1");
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
  if (!options.local.empty()) sizes = {options.local};
  for (const Size& local : sizes) check_local_size(local, device, kernel);

  const Size global = round_up({operands.n(), operands.m()}, sizes.back());
  if (!options.item.empty() && (options.item[0] >= global[0] || options.item[1] >= global[1])) {
    throw Error(Failure::bad_input,
                fmt::format("there is no item {} in a launch of {}: ids start at 0, column first",
                            format_position(options.item), format_size(global)));
  }
  return sizes;
}
