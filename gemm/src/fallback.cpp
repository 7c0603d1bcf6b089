// A product must not fail because a driver dislikes one kernel. So each is tried before its first
// use, and one that fails gives way to a plainer one.
#include <algorithm>

#include "cltour/errors.hpp"
#include "gemm/known_product.hpp"
#include "gemm/multiplier.hpp"

namespace cltour::gemm {
namespace {

// The largest buffer that the plan needs, but for packed copies, which are cut to fit.
std::size_t scratch_floats(const Plan& plan, const Problem& problem) {
  const auto [tile_n, tile_m] = plan.layout.grid.elements;
  const std::size_t parts = parts_of(problem.k, plan.part_length);
  const std::size_t sums = parts == 1 ? 0 : parts * problem.m * problem.n;
  if (plan.kernel != "cpu-direct") return sums;
  const std::size_t items = parts_of(problem.m, tile_m) * parts_of(problem.n, tile_n) * parts;
  return std::max(sums, items * plan.parameters.at("SCRATCH"));
}

// The target less the plan's least portable feature, or else with smaller groups.
Target without_the_demands_of(const Plan& plan, Target target) {
  const auto uses = [&plan](const char* macro) {
    return plan.parameters.contains(macro) && plan.parameters.at(macro) != 0;
  };
  if (uses("WGMMA")) {
    target.wgmma = false;
  } else if (plan.kernel == "tensor-cores") {
    target.wgmma = target.tensor_cores = false;
  } else if (uses("ASYNC_COPIES")) {
    target.wgmma = target.tensor_cores = target.async_copies = false;
  } else {
    target.group_items = largest_group(plan.layout) - 1;
  }
  return target;
}

std::optional<Plan> plan_for(const Problem& problem, const Target& target) {
  if (target.group_items == 0) return std::nullopt;
  return target.is_cpu ? cpu_plan(problem, target) : gpu_plan(problem, target);
}

}  // namespace

Plan Multiplier::working_plan(const Problem& problem) {
  // One kernel's failure counts for this problem only, or a result would depend on earlier calls.
  Target target = target_;
  while (const std::optional<Plan> plan = plan_for(problem, target)) {
    if (scratch_floats(*plan, problem) > target.largest_buffer) break;
    if (!failure_of(*plan, problem)) return *plan;
    target = without_the_demands_of(*plan, target);
  }
  Plan last = small_items_plan(target_);
  if (const std::exception_ptr failure = failure_of(last, problem)) std::rethrow_exception(failure);
  return last;
}

std::exception_ptr Multiplier::failure_of(const Plan& plan, const Problem& problem) {
  const Key key(plan.kernel, plan.parameters);
  if (!failures_.contains(key)) {
    std::exception_ptr failure = try_out(plan, problem, kernel_folder_);
    // If ours work, the fault lies in the reader's changes, and a fallback would hide it from them.
    if (failure && !kernel_folder_.empty()) failure = try_out(plan, problem, {});
    failures_[key] = failure;
  }
  return failures_[key];
}

std::exception_ptr Multiplier::try_out(Plan plan, const Problem& problem,
                                       const std::filesystem::path& kernel_folder) try {
  const Problem as_launched = plan.transposed ? transposed(problem) : problem;
  plan.transposed = false;
  plan.part_length = unlimited;
  Multiplier trial(context_, target_, kernel_folder);
  trial.follow(plan);
  // The caller's queue may be waiting for something that only comes after this call.
  const cl::CommandQueue queue(context_, target_.device);
  const KnownProduct known(context_, plan, as_launched);
  trial.enqueue(queue, known.product());
  known.check(queue);
  if (kernel_folder == kernel_folder_) built_.merge(trial.built_);
  return nullptr;
} catch (const Error&) {
  return std::current_exception();
} catch (const cl::Error&) {
  return std::current_exception();
}

}  // namespace cltour::gemm
