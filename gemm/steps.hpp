// The steps from the naive matrix multiply to the fastest, as one table.
#pragma once

#include <CL/opencl.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/matrix.hpp"
#include "support/sizes.hpp"

namespace cltour::gemm {

/// Tile sizes by name. The kernel gets each as a macro.
using Parameters = std::map<std::string, std::size_t>;

/// How a launch covers a rectangle.
struct Grid {
  Size elements;  ///< Of one work-group, in each dimension.
  Size local;
};

/// How a step copies A and B into panels before it multiplies.
struct Packing {
  std::size_t tile_m = 1, tile_k = 1, tile_n = 1;  ///< The panels are padded to multiples of these.
  Grid a;                                          ///< Over m by k.
  Grid b;                                          ///< Over n by k.
  std::size_t most_k = max_extent;                 ///< A longer k is done in slabs.
};

struct Layout {
  Grid grid;  ///< Over C: n by m, or m by n if rows_first.
  bool rows_first = false;
  std::size_t local_bytes = 0;
  std::optional<Packing> packing;
};

enum class Audience { every_device, cpus, tensor_cores };

struct Step {
  std::string name;  ///< Its kernel is gemm/NAME.cl, with _ for -.
  std::string idea;
  Audience audience;
  /// Parameters worth trying. The first that fits the device is the default.
  std::vector<Parameters> (*candidates)(const cl::Device&);
  Layout (*layout)(const Parameters&);
};

const std::vector<Step>& steps();
const Step& step_named(std::string_view name);

/// The candidates that are within the device's limits.
std::vector<Parameters> fitting_parameters(const Step& step, const cl::Device& device);

/// Empty if the device can run the step, and the step suits the operands, if those are given.
std::string reason_against(const Step& step, const cl::Device& device,
                           const Operands* operands = nullptr);

/// "TILE_M=128 TILE_N=64", each after the prefix.
std::string format_parameters(const Parameters& parameters, std::string_view prefix = {});

}  // namespace cltour::gemm
