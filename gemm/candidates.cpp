#include "gemm/candidates.hpp"

#include <algorithm>

#include "cltour/devices.hpp"
#include "common/src/text.hpp"

namespace cltour::gemm {
namespace {

std::vector<Parameters> table(const std::vector<std::string>& names,
                              const std::vector<Size>& rows) {
  std::vector<Parameters> all(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < names.size(); ++i) all[row][names[i]] = rows[row].at(i);
  }
  return all;
}

std::vector<Parameters> item_table(const std::vector<Size>& rows) {
  return table({"TILE_M", "TILE_N", "TILE_K", "ITEM_M", "ITEM_N"}, rows);
}

}  // namespace

std::vector<Parameters> group_candidates(const cl::Device& /*device*/) {
  return table({"GROUP_X", "GROUP_Y"}, {{32, 8}, {16, 16}, {8, 8}, {1, 1}});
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
  if (!contains(platform_name(device), "NVIDIA")) return small_item_candidates(device);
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
      tile["BLOCK_N"] = round_up(floats / depth, tile["TILE_N"]);
      all.push_back(tile);
    }
  }
  return all;
}

std::vector<Parameters> warp_candidates(const cl::Device& /*device*/) {
  return table({"TILE_M", "TILE_N", "WARP_M", "WARP_N"}, {{128, 64, 64, 64},
                                                          {64, 128, 64, 64},
                                                          {128, 128, 64, 64},
                                                          {128, 64, 64, 32},
                                                          {64, 64, 32, 32}});
}

}  // namespace cltour::gemm
