// The table of steps. For each, the tile sizes to try, with the default first, and its launch.
#include "gemm/steps.hpp"

#include <algorithm>

#include "cltour/devices.hpp"

namespace cltour::gemm {
namespace {

using Rows = std::vector<std::vector<std::size_t>>;

std::vector<Parameters> table(const std::vector<std::string>& names, const Rows& rows) {
  std::vector<Parameters> all(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < names.size(); ++i) all[row][names[i]] = rows[row].at(i);
  }
  return all;
}

std::vector<Parameters> item_table(const Rows& rows) {
  return table({"TILE_M", "TILE_N", "TILE_K", "ITEM_M", "ITEM_N"}, rows);
}

std::vector<Parameters> group_candidates(const cl::Device& /*device*/) {
  return table({"GROUP_X", "GROUP_Y"}, {{32, 8}, {16, 16}, {8, 8}, {8, 4}, {1, 1}});
}

std::vector<Parameters> square_candidates(const cl::Device& /*device*/) {
  return table({"TILE"}, {{16}, {32}, {8}});
}

std::vector<Parameters> small_item_candidates(const cl::Device& device) {
  if (device_kind(device) != "GPU") return item_table({{64, 64, 8, 4, 8}, {64, 64, 8, 8, 8}});
  return item_table(
      {{128, 128, 8, 8, 8}, {128, 128, 16, 8, 8}, {64, 64, 16, 4, 4}, {64, 64, 8, 8, 8}});
}

std::vector<Parameters> item_candidates(const cl::Device& device) {
  // NVIDIA gives an item up to 255 registers, enough for 128 sums.
  if (!platform_name(device).starts_with("NVIDIA")) return small_item_candidates(device);
  return item_table({{128, 128, 16, 8, 16},
                     {128, 128, 8, 16, 8},
                     {128, 128, 16, 16, 8},
                     {128, 128, 8, 8, 16},
                     {128, 128, 8, 8, 8},
                     {128, 128, 16, 8, 8},
                     {256, 128, 8, 16, 8},
                     {64, 64, 16, 4, 4}});
}

std::vector<Parameters> scalar_tile_candidates(const cl::Device& /*device*/) {
  return table({"TILE_M", "TILE_N"}, {{4, 4}, {2, 4}, {4, 8}});
}

std::vector<Parameters> simd_tile_candidates(const cl::Device& device) {
  const std::size_t width =
      std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 4U, 16U);
  const std::vector<std::string> names = {"WIDTH", "TILE_M", "TILE_N"};
  // AVX-512 has 32 registers, of which 24 hold sums. AVX2 and SSE have 16, of which 12 do.
  if (width == 16) return table(names, {{16, 6, 64}, {16, 12, 32}, {16, 8, 48}, {8, 6, 16}});
  return table(names, {{width, 6, 2 * width}, {width, 4, 3 * width}});
}

std::vector<Parameters> block_candidates(const cl::Device& device) {
  // PoCL gives a core's second-level cache as the size of local memory. B's block may fill 3/8 of
  // it.
  const auto cache =
      std::clamp<std::size_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), 256 << 10, 1 << 20);
  const std::size_t room = cache * 3 / 8 / sizeof(float);
  const std::vector<Parameters> tiles = simd_tile_candidates(device);
  // Wide tiles get a shorter slab, so that a block still holds three of them.
  const std::size_t usual = tiles[0].at("WIDTH") == 16 ? 512 : 1024;

  std::vector<Parameters> all;
  for (const auto& [depth, floats] :
       std::vector<std::array<std::size_t, 2>>{{usual, room},
                                               {usual / 2, room},
                                               {usual * 2, room},
                                               {usual, 2 * room},
                                               {usual / 2, room / 2}}) {
    for (Parameters tile : tiles) {
      tile["BLOCK_K"] = depth;
      tile["BLOCK_N"] = padded(floats / depth, tile["TILE_N"]);
      all.push_back(tile);
    }
  }
  return all;
}

std::vector<Parameters> warp_candidates(const cl::Device& /*device*/) {
  return table({"TILE_M", "TILE_N", "WARP_M", "WARP_N"}, {{128, 128, 32, 128},
                                                          {128, 128, 64, 64},
                                                          {128, 64, 64, 64},
                                                          {64, 128, 64, 64},
                                                          {128, 64, 64, 32},
                                                          {64, 64, 32, 32}});
}

Layout naive_layout(const Parameters& p) {
  const std::array group = {p.at("GROUP_X"), p.at("GROUP_Y")};
  return {.grid = {group, group}, .rows_first = true};
}

Layout coalesced_layout(const Parameters& p) {
  return {.grid = naive_layout(p).grid};
}

Layout tiled_layout(const Parameters& p) {
  const std::array group = {p.at("TILE"), p.at("TILE")};
  return {.grid = {group, group}, .local_bytes = 2 * group[0] * group[1] * sizeof(float)};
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
          .packing = {{m, 1, n, {{m, unlimited}, {1, 1}}, {{unlimited, 8}, {1, 1}}}}};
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
  const Grid strips = {{64, 16}, {128, 1}};
  Packing packing{m, 16, n, strips, strips};
  // A float, or its three parts of two bytes, and room for the flags.
  packing.a_bytes = 4 + 1;
  packing.b_bytes = 6 + 1;
  return {.grid = {{n, m}, {32 * warps, 1}}, .packing = packing};
}

}  // namespace

const std::vector<Step>& steps() {
  using enum DeviceKind;
  static const std::vector<Step> table = {
      {"naive", "one item an element", any, group_candidates, naive_layout},
      {"coalesced", "neighbours read neighbours", any, group_candidates, coalesced_layout},
      {"tiled", "tiles in local memory", any, square_candidates, tiled_layout},
      {"registers", "several results an item", any, small_item_candidates, registers_layout},
      {"vectors", "four floats a load", any, item_candidates, vectors_layout},
      {"double-buffered", "load while computing", any, item_candidates, double_buffered_layout},
      {"packed", "panels, read in order", cpu, scalar_tile_candidates, packed_layout},
      {"simd-tile", "fill the vector registers", cpu, simd_tile_candidates, packed_layout},
      {"blocked", "stay in the caches", cpu, block_candidates, blocked_layout},
      {"tensor-cores", "six BF16 products", tensor_cores, warp_candidates, tensor_layout}};
  return table;
}

}  // namespace cltour::gemm
