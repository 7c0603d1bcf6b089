#include "gemm/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "common/src/text.hpp"
#include "gemm/candidates.hpp"

namespace cltour::gemm {
namespace {

Layout naive_layout(const Parameters& p) {
  const Size group = {p.at("GROUP_X"), p.at("GROUP_Y")};
  return {.grid = {group, group}, .rows_first = true};
}

Layout coalesced_layout(const Parameters& p) {
  return {.grid = naive_layout(p).grid};
}

Layout tiled_layout(const Parameters& p) {
  const Size group = {p.at("TILE"), p.at("TILE")};
  return {.grid = {group, group}, .local_bytes = 2 * product(group) * sizeof(float)};
}

Layout registers_layout(const Parameters& p) {
  const std::size_t m = p.at("TILE_M");
  const std::size_t n = p.at("TILE_N");
  return {.grid = {{n, m}, {n / p.at("ITEM_N"), m / p.at("ITEM_M")}},
          .local_bytes = (m + n) * p.at("TILE_K") * sizeof(float)};
}

Layout vectors_layout(const Parameters& p) {
  Layout layout = registers_layout(p);
  layout.packing = {
      p.at("TILE_M"), p.at("TILE_K"), p.at("TILE_N"), {{8, 64}, {8, 8}}, {{64, 8}, {64, 1}}};
  return layout;
}

Layout double_buffered_layout(const Parameters& p) {
  Layout layout = vectors_layout(p);
  layout.local_bytes *= 2;
  return layout;
}

Layout packed_layout(const Parameters& p) {
  const std::size_t m = p.at("TILE_M");
  const std::size_t n = p.at("TILE_N");
  return {.grid = {{m, n}, {1, 1}},
          .rows_first = true,
          .packing = {{m, 1, n, {{m, max_extent}, {1, 1}}, {{max_extent, 8}, {1, 1}}}}};
}

Layout blocked_layout(const Parameters& p) {
  Layout layout = packed_layout(p);
  layout.grid.elements[1] = p.at("BLOCK_N");
  layout.packing->most_k = p.at("BLOCK_K");
  return layout;
}

Layout tensor_layout(const Parameters& p) {
  const std::size_t m = p.at("TILE_M");
  const std::size_t n = p.at("TILE_N");
  const std::size_t warps = m / p.at("WARP_M") * (n / p.at("WARP_N"));
  const Grid four_each = {{64, 16}, {256, 1}};
  return {.grid = {{n, m}, {32 * warps, 1}}, .packing = {{m, 16, n, four_each, four_each}}};
}

bool has_tensor_cores(const cl::Device& device) {
  if (!contains(device.getInfo<CL_DEVICE_EXTENSIONS>(), "cl_nv_device_attribute_query"))
    return false;
  return device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() >= 8;
}

// The high part must not round up to infinity, nor the low part lose bits to underflow.
bool splits_well(const Matrix& matrix) {
  return std::ranges::all_of(matrix.values, [](float value) {
    return value == 0 || (std::abs(value) >= 0x1p-102F && std::abs(value) < 0x1p127F);
  });
}

}  // namespace

const std::vector<Step>& steps() {
  using enum Audience;
  static const std::vector<Step> table = {
      {"naive", "one item an element", every_device, group_candidates, naive_layout},
      {"coalesced", "neighbours read neighbours", every_device, group_candidates, coalesced_layout},
      {"tiled", "tiles in local memory", every_device, square_candidates, tiled_layout},
      {"registers", "several results an item", every_device, small_item_candidates,
       registers_layout},
      {"vectors", "four floats a load", every_device, item_candidates, vectors_layout},
      {"double-buffered", "load while computing", every_device, item_candidates,
       double_buffered_layout},
      {"packed", "panels, read in order", cpus, scalar_tile_candidates, packed_layout},
      {"simd-tile", "fill the vector registers", cpus, simd_tile_candidates, packed_layout},
      {"blocked", "stay in the caches", cpus, block_candidates, blocked_layout},
      {"tensor-cores", "three TF32 products", tensor_cores, warp_candidates, tensor_layout}};
  return table;
}

const Step& step_named(std::string_view name) {
  const auto found = std::ranges::find(steps(), name, &Step::name);
  if (found != steps().end()) return *found;
  throw Error(Failure::bad_input, fmt::format("there is no kernel named '{}'", name));
}

std::vector<Parameters> fitting_parameters(const Step& step, const cl::Device& device) {
  const Size most = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::vector<Parameters> all = step.candidates(device);
  std::erase_if(all, [&](const Parameters& parameters) {
    const Layout layout = step.layout(parameters);
    const Size& local = layout.grid.local;
    return local[0] > most[0] || local[1] > most[1] ||
           product(local) > device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() ||
           layout.local_bytes > device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  });
  return all;
}

std::string reason_against(const Step& step, const cl::Device& device, const Operands* operands) {
  if (step.audience == Audience::cpus && device_kind(device) == "GPU") {
    return "for CPUs: groups of one item would leave a GPU idle";
  }
  if (step.audience == Audience::tensor_cores && !has_tensor_cores(device)) {
    return "needs an NVIDIA GPU of compute capability 8.0 or later";
  }
  if (step.audience == Audience::tensor_cores && operands &&
      !(splits_well(operands->a) && splits_well(operands->b))) {
    return "the inputs hold an infinity, a NaN, or a number too large or too small to split";
  }
  if (fitting_parameters(step, device).empty()) {
    return "needs larger work-groups or more local memory than this device has";
  }
  return {};
}

std::string format_parameters(const Parameters& parameters, std::string_view prefix) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : parameters) {
    parts.push_back(fmt::format("{}{}={}", prefix, name, value));
  }
  return join(parts, " ");
}

}  // namespace cltour::gemm
