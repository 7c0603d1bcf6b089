// What the rules for CPUs and for GPUs share.
#include "gemm/plan.hpp"

#include <algorithm>

#include "cltour/devices.hpp"

namespace cltour::gemm {

Target target_for(const cl::Device& device, const Tuning& tuning) {
  check_tuning(tuning, device);
  const unsigned capability = compute_capability(device);
  // llvmpipe is a CPU that runs items side by side in its vectors, as a GPU does. In Mesa 22.3 it
  // also cuts an item's loops short, so it must not get the long items of a CPU's plans.
  const bool has_vectors = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() > 1;
  return {
      .device = device,
      .tuning = tuning,
      .is_cpu = (device_kind(device) == "CPU" && has_vectors) || is_simulator(device),
      .wgmma = capability == 90,
      .tensor_cores = capability >= 80,
      .async_copies = capability >= 80,
      .units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .group_items = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                              device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
      .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .vector_width = std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 4U, 16U),
      .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(float),
      // Tensor cores are so fast that one more block would cost a good part of their time.
      .packing_allowance = (capability >= 80 ? 64U : 16U) << 20};
}

std::optional<Plan> plan_of(std::string_view step_name, const Target& target) {
  const Step& step = step_named(step_name);
  std::vector<Parameters> candidates = fitting_parameters(step, target.device);
  if (target.tuning.contains(step.name))
    candidates.insert(candidates.begin(), target.tuning.at(step.name));
  for (const Parameters& parameters : candidates) {
    Plan plan = plan_of({&step, parameters});
    if (largest_group(plan.layout) <= target.group_items) return plan;
  }
  return std::nullopt;
}

Plan small_items_plan(const Target& target) {
  Plan plan = plan_of("packed", target).value();
  Packing& packing = plan.layout.packing.value();
  packing.most_k = 1024;
  packing.most_lines = 4096;
  return plan;
}

Shape block_for(const Packing& packing, const Shape& shape, const Target& target) {
  const std::size_t matrices = shape.m * shape.k + shape.k * shape.n + shape.m * shape.n;
  const std::size_t in_one_buffer =
      target.largest_buffer * sizeof(float) / std::max(packing.a_bytes, packing.b_bytes);
  const std::size_t allowed =
      std::min({std::max(matrices / 4 * 3, target.packing_allowance), in_one_buffer, unlimited});

  Shape block = first_slab(packing, shape);
  block.m = std::min(block.m, packing.most_lines);
  block.n = std::min(block.n, packing.most_lines);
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
