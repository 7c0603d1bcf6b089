// The steps from the naive matrix multiply to the fastest, as one table.
#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cltour::gemm {

/// Tile sizes by name. The kernel gets each as a macro.
using Parameters = std::map<std::string, std::size_t>;

/// The most elements that the kernels' 32-bit indices allow.
constexpr std::size_t unlimited = 2'147'483'647;

constexpr std::size_t parts_of(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

constexpr std::size_t padded(std::size_t size, std::size_t tile) {
  return parts_of(size, tile) * tile;
}

/// How a launch covers a rectangle.
struct Grid {
  std::array<std::size_t, 2> elements;  ///< Of one work-group, in each dimension.
  std::array<std::size_t, 2> local;
};

/// How a step copies A and B into panels before it multiplies.
struct Packing {
  std::size_t tile_m = 1, tile_k = 1, tile_n = 1;  ///< The panels are padded to multiples of these.
  Grid a;                                          ///< Over m by k.
  Grid b;                                          ///< Over n by k.
  std::size_t most_k = unlimited;                  ///< A longer k is done in slabs.
  std::size_t most_lines = unlimited;              ///< A longer m or n is done in blocks.
  std::size_t a_bytes = 4, b_bytes = 4;            ///< Of an element of the panels.
};

struct Layout {
  Grid grid;  ///< Over C: n by m, or m by n if rows_first.
  bool rows_first = false;
  std::size_t local_bytes = 0;
  std::optional<Packing> packing;
};

enum class DeviceKind { any, cpu, tensor_cores };

struct Step {
  std::string name;  ///< Its kernel is gemm/NAME.cl, with _ for -.
  std::string idea;
  DeviceKind made_for;
  /// Parameters worth trying. The first that fits the device is the default.
  std::vector<Parameters> (*candidates)(const cl::Device&);
  Layout (*layout)(const Parameters&);
};

/// A step with the parameters to build it with.
struct Variant {
  const Step* step = nullptr;
  Parameters parameters;
};

/// Parameters by the name of their step.
using Tuning = std::map<std::string, Parameters>;

const std::vector<Step>& steps();
const Step& step_named(std::string_view name);

/// The candidates that are within the device's limits.
std::vector<Parameters> fitting_parameters(const Step& step, const cl::Device& device);

/// Empty if the device can run the step.
std::string reason_against(const Step& step, const cl::Device& device);

/// NVIDIA's number for a generation of GPUs, times ten: 90 for an H100. For other devices it is 0.
unsigned compute_capability(const cl::Device& device);

/// The most items that a group has in any of the launches.
std::size_t largest_group(const Layout& layout);

/// Builds NAME.cl, with _ for -. With no folder, it takes the copy that is compiled in.
cl::Program build_kernels(const cl::Context& context, const cl::Device& device,
                          const std::filesystem::path& kernel_folder, const std::string& name,
                          const Parameters& parameters);

/// Throws an Error, as unsupported, if a kernel cannot run in groups as large as it needs: one that
/// takes many registers has a lower limit than its device.
void check_groups(const cl::Program& program, const Layout& layout, const cl::Device& device);

/// Both of those, to see whether the variant can run.
void build_variant(const Variant& variant, const cl::CommandQueue& queue,
                   const std::filesystem::path& kernel_folder);

/// The step with its tuned parameters, or else the first with which its kernels build and fit.
/// Throws an Error, as unsupported and with the reason, if there are none.
Variant choose(const Step& step, const cl::CommandQueue& queue,
               const std::filesystem::path& kernel_folder, const Tuning& tuning = {});

/// The same for the fastest step that the device can run.
Variant choose_best(const cl::CommandQueue& queue, const std::filesystem::path& kernel_folder,
                    const Tuning& tuning = {});

/// Throws an Error unless each step's parameters are among its fitting_parameters.
void check_tuning(const Tuning& tuning, const cl::Device& device);

/// "TILE_M=128 TILE_N=64", each after the prefix.
std::string format_parameters(const Parameters& parameters, std::string_view prefix = {});

}  // namespace cltour::gemm
