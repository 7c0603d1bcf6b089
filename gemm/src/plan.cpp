// What the rules for CPUs and for GPUs share.
#include "plan.hpp"

#include <algorithm>

#include "cltour/devices.hpp"

namespace cltour::gemm {
namespace {

// NVIDIA's number for a generation of GPUs, times ten: 90 for an H100. For other devices it is 0.
unsigned compute_capability(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  if (extensions.find("cl_nv_device_attribute_query") == std::string::npos) return 0;
  return 10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
         device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
}

std::size_t largest_group(const Plan& plan) {
  if (!plan.packing) return plan.grid.items();
  return std::max({plan.grid.items(), plan.packing->a.items(), plan.packing->b.items()});
}

// The largest buffer that the plan needs, but for packed copies, which are cut to fit.
std::size_t scratch_floats(const Plan& plan, const Problem& problem) {
  const auto [tile_n, tile_m] = plan.grid.elements;
  const std::size_t parts = parts_of(problem.k, plan.part_length);
  const std::size_t sums = parts == 1 ? 0 : parts * problem.m * problem.n;
  if (plan.kernel != "cpu-direct") return sums;
  const std::size_t items = parts_of(problem.m, tile_m) * parts_of(problem.n, tile_n) * parts;
  return std::max(sums, items * plan.parameters.at("SCRATCH"));
}

}  // namespace

Target target_for(const cl::Device& device, const Gemm::Tuning& tuning,
                  Gemm::Instructions instructions) {
  const unsigned capability =
      instructions == Gemm::Instructions::portable ? 0 : compute_capability(device);
  // llvmpipe is a CPU that runs items side by side in its vectors, as a GPU does. In Mesa 22.3 it
  // also cuts an item's loops short, so it must not get the long items of a CPU's plans.
  const bool has_vectors = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() > 1;
  return {
      .device = device,
      .tuning = tuning,
      .is_cpu = (device_kind(device) == "CPU" && has_vectors) || is_simulator(device),
      .tensor_cores = capability >= 80,
      .wgmma = capability == 90 && instructions == Gemm::Instructions::all,
      .units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .group_items = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                              device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
      .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .vector_width = std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 4U, 16U),
      .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(float),
      // Tensor cores are so fast that one more block would cost a good part of their time.
      .packing_allowance = (capability >= 80 ? 64U : 16U) << 20};
}

std::optional<Plan> choose_plan(const Problem& problem, const Target& target, const Accept& works) {
  const Accept accept = [&](const Plan& plan) {
    return largest_group(plan) <= target.group_items &&
           scratch_floats(plan, problem) <= target.largest_buffer && works(plan);
  };
  if (auto plan = (target.is_cpu ? cpu_plan : gpu_plan)(problem, target, accept)) return plan;
  if (Plan plan = last_resort_plan(); works(plan)) return plan;
  return std::nullopt;
}

Shape block_for(const Packing& packing, const Shape& shape, const Target& target) {
  const std::size_t matrices = shape.m * shape.k + shape.k * shape.n + shape.m * shape.n;
  const std::size_t in_one_buffer =
      target.largest_buffer * sizeof(float) / std::max(packing.a_bytes, packing.b_bytes);
  const std::size_t allowed =
      std::min({std::max(matrices / 4 * 3, target.packing_allowance), in_one_buffer, unlimited});

  // The slabs of k have equal depth.
  Shape block{std::min(shape.m, packing.most_lines),
              parts_of(shape.k, parts_of(shape.k, packing.most_k)),
              std::min(shape.n, packing.most_lines)};
  while ((padded(block.m, packing.tile_m) + padded(block.n, packing.tile_n)) *
             padded(block.k, packing.tile_k) >
         allowed) {
    std::size_t& longest = block.k >= std::max(block.m, block.n) ? block.k
                           : block.m > block.n                   ? block.m
                                                                 : block.n;
    longest = parts_of(longest, 2);
  }
  return block;
}

}  // namespace cltour::gemm
