#include "gemm/choice.hpp"

#include <fmt/core.h>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"

namespace cltour::gemm {
Choice choose(const Step& step, const cl::Device& device, const Tuning& tuning) {
  if (const std::string reason = reason_against(step, device); !reason.empty()) {
    throw Error(Failure::unsupported,
                fmt::format("{} cannot run {} ({})", device_name(device), step.name, reason));
  }
  const auto tuned = tuning.find(step.name);
  return {&step, tuned != tuning.end() ? tuned->second : fitting_parameters(step, device).front()};
}

const Step& best_step(const cl::Device& device, const Operands& operands) {
  const Step* best = &steps().front();
  for (const Step& step : steps()) {
    if (!reason_against(step, device, &operands).empty()) continue;
    if (step.audience == Audience::cpus && device_kind(device) == "accelerator") continue;
    // Splitting a float costs a few roundings, which only a long sum wins back.
    if (step.audience == Audience::tensor_cores && operands.k() < 256) continue;
    best = &step;
  }
  return *best;
}

}  // namespace cltour::gemm
