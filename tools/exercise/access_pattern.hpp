// Whether a transpose is coalesced and free of bank conflicts, judged by its addresses.
#pragma once

#include "exercise.hpp"

namespace cltour::exercise {

/// Also the items that run in step, the floats of a line of global memory, and the number of banks.
constexpr std::size_t tile_width = 16;
/// In floats.
constexpr std::size_t tile_capacity = 512;

/// For a program whose tiled_transpose gives right results.
Fault check_access_pattern(const cl::Program& program, const cl::CommandQueue& queue);

}  // namespace cltour::exercise
