// The tile sizes of each step: first the default, from the device's properties, then others to
// tune.
#pragma once

#include "gemm/steps.hpp"

namespace cltour::gemm {

std::vector<Parameters> group_candidates(const cl::Device& device);
std::vector<Parameters> square_candidates(const cl::Device& device);
std::vector<Parameters> small_item_candidates(const cl::Device& device);
std::vector<Parameters> item_candidates(const cl::Device& device);
std::vector<Parameters> scalar_tile_candidates(const cl::Device& device);
std::vector<Parameters> simd_tile_candidates(const cl::Device& device);
std::vector<Parameters> block_candidates(const cl::Device& device);
std::vector<Parameters> warp_candidates(const cl::Device& device);

}  // namespace cltour::gemm
