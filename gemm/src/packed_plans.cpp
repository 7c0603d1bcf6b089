// The plans that first copy A and B into panels. Lesson 17 explains their kernels.
#include "cltour/devices.hpp"
#include "plan.hpp"

namespace cltour::gemm {
namespace {

Parameters item_sizes(std::size_t m, std::size_t n, std::size_t k, std::size_t item_m,
                      std::size_t item_n) {
  return {{"TILE_M", m}, {"TILE_N", n}, {"TILE_K", k}, {"ITEM_M", item_m}, {"ITEM_N", item_n}};
}

Parameters warp_sizes(std::size_t m, std::size_t n, std::size_t warp_m, std::size_t warp_n) {
  return {{"TILE_M", m}, {"TILE_N", n}, {"WARP_M", warp_m}, {"WARP_N", warp_n}};
}

}  // namespace

std::vector<Parameters> double_buffered_candidates(const Target& target) {
  if (device_kind(target.device) != "GPU")
    return {item_sizes(64, 64, 8, 4, 8), item_sizes(64, 64, 8, 8, 8)};
  if (!platform_name(target.device).starts_with("NVIDIA")) {
    return {item_sizes(128, 128, 8, 8, 8), item_sizes(128, 128, 16, 8, 8),
            item_sizes(64, 64, 16, 4, 4), item_sizes(64, 64, 8, 8, 8)};
  }
  // NVIDIA gives an item up to 255 registers, enough for 128 sums.
  return {item_sizes(128, 128, 16, 8, 16), item_sizes(128, 128, 8, 16, 8),
          item_sizes(128, 128, 16, 16, 8), item_sizes(128, 128, 8, 8, 16),
          item_sizes(128, 128, 8, 8, 8),   item_sizes(128, 128, 16, 8, 8),
          item_sizes(256, 128, 8, 16, 8),  item_sizes(64, 64, 16, 4, 4)};
}

std::vector<Parameters> tensor_candidates(const Target& target) {
  if (!target.tensor_cores) return {};
  return {warp_sizes(128, 128, 32, 128), warp_sizes(128, 128, 64, 64), warp_sizes(128, 64, 64, 64),
          warp_sizes(64, 128, 64, 64),   warp_sizes(128, 64, 64, 32),  warp_sizes(64, 64, 32, 32)};
}

Plan double_buffered_plan(const Parameters& sizes) {
  const std::size_t m = sizes.at("TILE_M"), n = sizes.at("TILE_N");
  return {.kernel = "double-buffered",
          .parameters = sizes,
          .grid = {{n, m}, {n / sizes.at("ITEM_N"), m / sizes.at("ITEM_M")}},
          .packing = {{m, sizes.at("TILE_K"), n, {{8, 64}, {8, 8}}, {{64, 8}, {64, 1}}}},
          .is_tunable = true};
}

Plan tensor_plan(const Parameters& sizes) {
  const std::size_t m = sizes.at("TILE_M"), n = sizes.at("TILE_N");
  const std::size_t warps = m / sizes.at("WARP_M") * (n / sizes.at("WARP_N"));
  const Grid strips = {{64, 16}, {128, 1}};
  Packing packing{m, 16, n, strips, strips};
  // A float, or its three parts of two bytes, and room for the flags.
  packing.a_bytes = 4 + 1;
  packing.b_bytes = 6 + 1;
  return {.kernel = "tensor-cores",
          .parameters = sizes,
          .grid = {{n, m}, {32 * warps, 1}},
          .packing = packing,
          .is_tunable = true};
}

// The instruction fixes the tile.
Plan wgmma_plan() {
  Plan plan = tensor_plan(warp_sizes(64, 128, 16, 128));
  plan.parameters["WGMMA"] = 1;
  plan.is_tunable = false;
  return plan;
}

Plan last_resort_plan() {
  constexpr std::size_t side = 4;
  Packing packing{side, 1, side, {{side, unlimited}, {1, 1}}, {{unlimited, 8}, {1, 1}}};
  packing.most_k = 1024;
  packing.most_lines = 4096;
  return {.kernel = "packed",
          .parameters = {{"TILE_M", side}, {"TILE_N", side}},
          .grid = {{side, side}, {1, 1}},
          .rows_first = true,
          .packing = packing};
}

}  // namespace cltour::gemm
