// What is behind cltour::Gemm: for each product, it finds a plan that works on this driver.
#pragma once

#include <exception>
#include <mutex>
#include <tuple>

#include "launcher.hpp"

namespace cltour::gemm {

class Multiplier {
 public:
  /// With no folder, it uses the kernels that are compiled in.
  Multiplier(cl::Context context, Target target, const std::filesystem::path& kernel_folder = {});

  cl::Event enqueue(const cl::CommandQueue& queue, const Product& product,
                    const std::vector<cl::Event>& wait_list = {});
  Plan plan(const Product& product);

 private:
  /// A kernel, its sizes, and what else decides which of its code runs.
  using Trial = std::tuple<std::string, Parameters, std::array<bool, 3>>;

  void prepare(const Product& product);
  /// Null if the plan works. It is tried only once.
  std::exception_ptr failure_of(const Plan& plan, const Problem& problem);
  std::exception_ptr try_out(Launcher& launcher, Plan plan, const Problem& problem) const;

  cl::Context context_;
  Target target_;
  bool has_own_kernels_;
  std::mutex mutex_;
  Launcher launcher_;
  ScratchPool pool_;
  std::map<Trial, std::exception_ptr> failures_;

  // The latest plan is kept: a small product takes hardly longer than planning it.
  BuiltPlan plan_;
  Problem planned_for_;
};

}  // namespace cltour::gemm
