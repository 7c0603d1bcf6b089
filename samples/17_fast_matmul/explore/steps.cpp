// The ten steps, and the tile sizes to try for each.
#include "fast_matmul.hpp"

using namespace cltour;

namespace {

std::vector<Parameters> table_of(const std::vector<std::string>& names,
                                 const std::vector<Size>& rows) {
  std::vector<Parameters> all(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < names.size(); ++i) all[row][names[i]] = rows[row].at(i);
  }
  return all;
}

std::vector<Parameters> register_candidates(const cl::Device& device) {
  const std::vector<std::string> names = {"TILE_M", "TILE_N", "TILE_K", "ITEM_M", "ITEM_N"};
  if (device_kind(device) != "GPU") return table_of(names, {{64, 64, 8, 4, 8}, {64, 64, 8, 8, 8}});
  return table_of(
      names, {{128, 128, 8, 8, 8}, {128, 128, 16, 8, 8}, {64, 64, 16, 4, 4}, {64, 64, 8, 8, 8}});
}

std::vector<Parameters> simd_tile_candidates(const cl::Device& device) {
  const std::size_t width =
      std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 4U, 16U);
  const std::vector<std::string> names = {"WIDTH", "TILE_M", "TILE_N"};
  // AVX-512 has 32 registers, of which 24 hold sums. AVX2 and SSE have 16, of which 12 do.
  if (width == 16) return table_of(names, {{16, 6, 64}, {16, 12, 32}, {16, 8, 48}, {8, 6, 16}});
  return table_of(names, {{width, 6, 2 * width}, {width, 4, 3 * width}});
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

}  // namespace

const std::vector<Step>& steps() {
  using enum DeviceKind;
  static const std::vector<Step> all = {{"naive", "one item an element"},
                                        {"coalesced", "neighbours read neighbours"},
                                        {"tiled", "tiles in local memory"},
                                        {"registers", "several results an item"},
                                        {"vectors", "four floats a load"},
                                        {"double-buffered", "load while computing"},
                                        {"packed", "panels, read in order", cpu},
                                        {"simd-tile", "fill the vector registers", cpu},
                                        {"blocked", "stay in the caches", cpu},
                                        {"tensor-cores", "six BF16 products", tensor_cores}};
  return all;
}

std::vector<Parameters> candidates(const std::string& kernel, const cl::Device& device) {
  if (kernel == "naive" || kernel == "coalesced")
    return table_of({"GROUP_X", "GROUP_Y"}, {{32, 8}, {16, 16}, {8, 8}, {8, 4}, {1, 1}});
  if (kernel == "tiled") return table_of({"TILE"}, {{16}, {32}, {8}});
  if (kernel == "registers") return register_candidates(device);
  if (kernel == "packed") return table_of({"TILE_M", "TILE_N"}, {{4, 4}, {2, 4}, {4, 8}});
  if (kernel == "simd-tile") return simd_tile_candidates(device);
  if (kernel == "blocked") return block_candidates(device);
  return Gemm::candidates(kernel == "vectors" ? "double-buffered" : kernel, device);
}

std::string reason_against(const Step& step, const cl::Device& device) {
  if (step.made_for == DeviceKind::cpu && device_kind(device) == "GPU")
    return "for CPUs: groups of one item would leave a GPU idle";
  if (step.made_for == DeviceKind::tensor_cores && candidates(step.name, device).empty())
    return "needs an NVIDIA GPU of compute capability 8.0 or later";
  return {};
}
