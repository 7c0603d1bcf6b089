// A plan says which kernel multiplies a shape, with which sizes, and how it is launched.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "product.hpp"

namespace cltour::gemm {

using Parameters = Gemm::Parameters;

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

  std::size_t items() const { return local[0] * local[1]; }
};

/// How A and B are copied into panels before they are multiplied.
struct Packing {
  std::size_t tile_m = 1, tile_k = 1, tile_n = 1;  ///< The panels are padded to multiples of these.
  Grid a;                                          ///< Over m by k.
  Grid b;                                          ///< Over n by k.
  std::size_t most_k = unlimited;                  ///< A longer k is done in slabs.
  std::size_t most_lines = unlimited;              ///< A longer m or n is done in blocks.
  std::size_t a_bytes = 4, b_bytes = 4;            ///< Of an element of the panels.
};

struct Plan {
  std::string kernel;  ///< It is gemm/NAME.cl, with _ for -.
  Parameters parameters;
  Grid grid;  ///< Over C: n by m, or m by n if rows_first.
  bool rows_first = false;
  std::optional<Packing> packing;
  std::size_t part_length = unlimited;  ///< Terms in each part of k. They are added up afterwards.
  bool transposed = false;              ///< Work out C' = B' A' instead.
  bool is_tunable = false;
};

/// A shape, and whether the terms of each sum are neighbours in A and in B.
struct Problem : Shape {
  bool a_along_k = true, b_along_k = false;
  bool operator==(const Problem&) const = default;
};

inline Problem transposed(const Problem& p) {
  return {{p.n, p.k, p.m}, p.b_along_k, p.a_along_k};
}

/// What the rule knows of the device.
struct Target {
  cl::Device device;
  Gemm::Tuning tuning;
  bool is_cpu = false;
  bool tensor_cores = false;  ///< NVIDIA's, with which came asynchronous copies to local memory.
  bool wgmma = false;         ///< A faster way to them, on one generation of GPUs.
  std::size_t units = 1;      ///< Compute units.
  std::size_t group_items = 1;
  std::size_t local_bytes = 0;
  std::size_t vector_width = 4;    ///< In floats.
  std::size_t largest_buffer = 0;  ///< In floats.
  /// Packed copies have fewer elements than the three matrices, or than this if that is more.
  std::size_t packing_allowance = 0;
};

Target target_for(const cl::Device& device, const Gemm::Tuning& tuning = {},
                  Gemm::Instructions instructions = Gemm::Instructions::all);

/// Whether to take a plan. If not, the rule goes on to a plainer one.
using Accept = std::function<bool(const Plan&)>;

/// The rule: the fastest plan that is within the target's limits and is accepted.
std::optional<Plan> choose_plan(const Problem& problem, const Target& target, const Accept& works);

// Its two halves, which leave out the last resort.
std::optional<Plan> cpu_plan(const Problem& problem, const Target& target, const Accept& accept);
std::optional<Plan> gpu_plan(const Problem& problem, const Target& target, const Accept& accept);

// The sizes that a tuning may give a kernel, with the default first.
std::vector<Parameters> cpu_direct_candidates(const Target& target);
std::vector<Parameters> double_buffered_candidates(const Target& target);
std::vector<Parameters> tensor_candidates(const Target& target);

Plan double_buffered_plan(const Parameters& sizes);
Plan tensor_plan(const Parameters& sizes);
Plan wgmma_plan();
/// Groups of one item, each with little to do, which any device can run.
Plan last_resort_plan();

/// The part of a product to pack at a time: one slab of k, or less if padding makes the matrices
/// so much larger that they must be cut into blocks.
Shape block_for(const Packing& packing, const Shape& shape, const Target& target);

}  // namespace cltour::gemm
