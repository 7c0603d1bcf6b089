// Which step, with which parameters.
#pragma once

#include "gemm/multiplier.hpp"
#include "gemm/tuning_file.hpp"
#include "support/matrix.hpp"

namespace cltour::gemm {

/// The step with its tuned parameters, or else its defaults. Throws an Error if the device cannot
/// run it.
Choice choose(const Step& step, const cl::Device& device, const Tuning& tuning);

/// The fastest step that keeps single precision for these matrices.
const Step& best_step(const cl::Device& device, const Operands& operands);

}  // namespace cltour::gemm
