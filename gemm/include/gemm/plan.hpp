// Which kernel for which shape: a rule from the shape and the device.
#pragma once

#include "gemm/product.hpp"
#include "gemm/steps.hpp"

namespace cltour::gemm {

/// What the rule knows of the device.
struct Target {
  cl::Device device;
  Tuning tuning;
  bool is_cpu = false;
  bool wgmma = false;  ///< A faster way to the tensor cores, on one generation of GPUs.
  bool tensor_cores = false;
  bool async_copies = false;  ///< To local memory, which came with the tensor cores.
  std::size_t units = 1;      ///< Compute units.
  std::size_t group_items = 1;
  std::size_t local_bytes = 0;
  std::size_t vector_width = 4;    ///< In floats.
  std::size_t largest_buffer = 0;  ///< In floats.
  /// Packed copies have fewer elements than the three matrices, or than this if that is more.
  std::size_t packing_allowance = 0;
};

/// Throws an Error if the tuning holds parameters that are not valid for the device.
Target target_for(const cl::Device& device, const Tuning& tuning = {});

/// A shape, and whether the terms of each sum are neighbours in A and in B.
struct Problem : Shape {
  bool a_along_k = true, b_along_k = false;
  bool operator==(const Problem&) const = default;
};

inline Problem transposed(const Problem& p) {
  return {{p.n, p.k, p.m}, p.b_along_k, p.a_along_k};
}

struct Plan {
  std::string kernel;  ///< It is gemm/NAME.cl, with _ for -.
  Parameters parameters;
  Layout layout;
  std::size_t part_length = unlimited;  ///< Terms in each part of k. They are added up afterwards.
  bool transposed = false;              ///< Work out C' = B' A' instead.
};

inline Plan plan_of(const Variant& variant) {
  return {variant.step->name, variant.parameters, variant.step->layout(variant.parameters)};
}

/// The step with its tuned parameters, or else the first within the target's limits.
std::optional<Plan> plan_of(std::string_view step, const Target& target);

/// The step tensor-cores, as the library runs it on compute capability 9.0.
Plan wgmma_plan();

/// A CPU's plans have groups of one item, so any device can run them.
Plan cpu_plan(const Problem& problem, const Target& target);
/// The sizes that a tuning may give `cpu-direct`, with the default first. They are for a B of at
/// least so many columns: a narrower one gets a tile that fits it.
std::vector<Parameters> cpu_direct_candidates(const Target& target);
constexpr std::size_t least_tuned_n = 128;
/// Nothing if no kernel for GPUs is within the target's limits.
std::optional<Plan> gpu_plan(const Problem& problem, const Target& target);
/// The last resort: groups of one item as on a CPU, but many items, each with little to do.
Plan small_items_plan(const Target& target);

/// The part of a product to pack at a time: one slab of k, or less if padding makes the matrices
/// so much larger that they must be cut into blocks.
Shape block_for(const Packing& packing, const Shape& shape, const Target& target);

/// The slabs of k have equal depth.
inline Shape first_slab(const Packing& packing, const Shape& shape) {
  return {shape.m, parts_of(shape.k, parts_of(shape.k, packing.most_k)), shape.n};
}

}  // namespace cltour::gemm
