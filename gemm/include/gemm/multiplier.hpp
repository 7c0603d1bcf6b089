// What is behind cltour::Gemm: it plans a product, builds the plan's kernels, and launches them.
#pragma once

#include <exception>
#include <filesystem>
#include <mutex>

#include "gemm/plan.hpp"
#include "gemm/scratch.hpp"

namespace cltour::gemm {

class Multiplier {
 public:
  /// With no folder, it uses the kernels that are compiled in.
  Multiplier(cl::Context context, Target target, std::filesystem::path kernel_folder = {});

  /// Returns the last command's event last. On a profiling queue, the others' come before it.
  std::vector<cl::Event> enqueue(const cl::CommandQueue& queue, const Product& product,
                                 const std::vector<cl::Event>& wait_list = {});
  Plan plan(const Product& product);

  /// From now on it follows this plan instead of the rule. Throws an Error if the plan's kernels
  /// do not build or do not fit.
  void follow(const Plan& plan);

 private:
  struct Kernels {
    cl::Kernel multiply, pack_a, pack_b;
  };
  using Key = std::pair<std::string, Parameters>;
  class Commands;

  void prepare(const Product& product);
  /// The rule's plan, or if its kernels fail, that for an ever plainer device.
  Plan working_plan(const Problem& problem);
  /// Null if the plan's kernels work. They are tried only once.
  std::exception_ptr failure_of(const Plan& plan, const Problem& problem);
  /// Builds them, and lets them multiply a known product.
  std::exception_ptr try_out(Plan plan, const Problem& problem,
                             const std::filesystem::path& kernel_folder);
  void adopt(const Plan& plan);
  void enqueue_packed(Commands& commands, const Product& product);
  void enqueue_direct(Commands& commands, const Product& product);
  void add_parts(Commands& commands, const cl::Buffer& parts, std::size_t count,
                 const cl::Buffer& c, const Output& out);

  cl::Context context_;
  Target target_;
  std::filesystem::path kernel_folder_;
  std::mutex mutex_;  ///< A kernel holds its arguments, so only one thread can use it.
  std::map<Key, Kernels> built_;
  std::map<Key, std::exception_ptr> failures_;
  cl::Kernel add_parts_;
  ScratchPool pool_;

  // The latest plan is kept: a small product takes hardly longer than planning it.
  Plan plan_;
  Kernels* kernels_ = nullptr;
  Problem planned_for_;
  bool plan_is_fixed_ = false;
};

}  // namespace cltour::gemm
