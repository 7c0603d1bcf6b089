// A product must not fail because a driver dislikes one kernel. So each is tried before its first
// use, and one that fails gives way to a plainer one.
#include "multiplier.hpp"

#include <algorithm>

#include "cltour/errors.hpp"
#include "known_product.hpp"

namespace cltour::gemm {

Multiplier::Multiplier(cl::Context context, Target target,
                       const std::filesystem::path& kernel_folder)
    : context_(std::move(context)),
      target_(std::move(target)),
      has_own_kernels_(!kernel_folder.empty()),
      launcher_(context_, target_, kernel_folder) {}

cl::Event Multiplier::enqueue(const cl::CommandQueue& queue, const Product& product,
                              const std::vector<cl::Event>& wait_list) {
  if (queue.getInfo<CL_QUEUE_CONTEXT>()() != context_()) {
    throw Error(Failure::bad_input, "the queue belongs to another context than the Gemm");
  }
  if (queue.getInfo<CL_QUEUE_DEVICE>()() != target_.device()) {
    throw Error(Failure::bad_input, "the queue is for another device: make a Gemm for each");
  }
  const std::scoped_lock lock(mutex_);
  if (product.reads_a_and_b()) prepare(product);
  return launcher_.enqueue(queue, plan_, product, pool_, wait_list);
}

Plan Multiplier::plan(const Product& product) {
  if (!product.reads_a_and_b()) return {"none"};
  const std::scoped_lock lock(mutex_);
  prepare(product);
  return static_cast<const Plan&>(plan_);
}

void Multiplier::prepare(const Product& product) {
  const Problem problem{product.shape(), product.of_a.step == 1, product.of_b.stride == 1};
  if (problem == planned_for_) return;
  const std::optional<Plan> plan =
      choose_plan(problem, target_, [&](const Plan& one) { return !failure_of(one, problem); });
  if (!plan) std::rethrow_exception(failure_of(last_resort_plan(), problem));
  plan_ = launcher_.build(*plan);
  planned_for_ = problem;
}

std::exception_ptr Multiplier::failure_of(const Plan& plan, const Problem& problem) {
  const Problem launched = plan.transposed ? transposed(problem) : problem;
  const Trial trial(plan.kernel, plan.parameters,
                    {launched.a_along_k, launched.b_along_k, plan.part_length < problem.k});
  if (const auto known = failures_.find(trial); known != failures_.end()) return known->second;

  std::exception_ptr failure = try_out(launcher_, plan, launched);
  if (failure && has_own_kernels_) {
    // If ours work, the fault lies in the reader's changes, and a fallback would hide it from them.
    Launcher ours(context_, target_);
    failure = try_out(ours, plan, launched);
  }
  return failures_[trial] = failure;
}

std::exception_ptr Multiplier::try_out(Launcher& launcher, Plan plan, const Problem& problem) const
    try {
  plan.transposed = false;
  plan.part_length = plan.part_length < problem.k ? KnownProduct::part_length : unlimited;
  BuiltPlan built = launcher.build(plan);
  // The caller's queue may be waiting for something that only comes after this call.
  const cl::CommandQueue queue(context_, target_.device);
  const KnownProduct known(context_, plan, problem);
  ScratchPool unused;  // In used buffers, an earlier trial's sums could pass for this one's.
  launcher.enqueue(queue, built, known.product(), unused);
  known.check(queue);
  return nullptr;
} catch (const Error&) {
  return std::current_exception();
} catch (const cl::Error& error) {
  // A shortage may pass, and is not the kernel's fault.
  if (error.err() == CL_OUT_OF_HOST_MEMORY || error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    throw;
  return std::current_exception();
}

}  // namespace cltour::gemm
