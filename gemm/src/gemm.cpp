#include "cltour/gemm.hpp"

#include <algorithm>

#include "cltour/errors.hpp"
#include "multiplier.hpp"

namespace cltour {

Gemm::Gemm(const cl::Context& context, const cl::Device& device,
           const std::filesystem::path& kernel_folder, const Tuning& tuning,
           Instructions instructions)
    : multiplier_(std::make_shared<gemm::Multiplier>(
          context, gemm::target_for(device, tuning, instructions), kernel_folder)) {
  // Other sizes could make a kernel leave its buffers.
  for (const auto& [kernel, parameters] : tuning) {
    const std::vector<Parameters> known = candidates(kernel, device);
    if (known.empty() || std::ranges::count(known, parameters) > 0) continue;
    throw Error(Failure::bad_input, "the tuning's parameters for " + kernel + " are not valid");
  }
}

cl::Event Gemm::operator()(const cl::CommandQueue& queue, const MatrixView& a, const MatrixView& b,
                           const MatrixView& c, float alpha, float beta,
                           const std::vector<cl::Event>& wait_list) const {
  return multiplier_->enqueue(queue, gemm::checked_product(a, b, c, alpha, beta), wait_list);
}

Gemm::Choice Gemm::choice_for(const MatrixView& a, const MatrixView& b, const MatrixView& c) const {
  const gemm::Plan plan = multiplier_->plan(gemm::checked_product(a, b, c));
  return {plan.kernel, plan.parameters, plan.is_tunable};
}

std::string Gemm::kernel_for(const MatrixView& a, const MatrixView& b, const MatrixView& c) const {
  return choice_for(a, b, c).kernel;
}

std::vector<Gemm::Parameters> Gemm::candidates(const std::string& kernel,
                                               const cl::Device& device) {
  const gemm::Target target = gemm::target_for(device);
  if (kernel == "cpu-direct") return gemm::cpu_direct_candidates(target);
  if (kernel == "double-buffered") return gemm::double_buffered_candidates(target);
  if (kernel == "tensor-cores") return gemm::tensor_candidates(target);
  return {};
}

}  // namespace cltour
