// Builds a plan's kernels, and launches them.
#pragma once

#include "plan.hpp"
#include "scratch.hpp"

namespace cltour::gemm {

struct BuiltPlan : Plan {
  cl::Kernel multiply, pack_a, pack_b;
};

/// Builds NAME.cl, with _ for -. With no folder, it takes the copy that is compiled in.
cl::Program build_kernels(const cl::Context& context, const cl::Device& device,
                          const std::filesystem::path& kernel_folder, const std::string& name,
                          const Parameters& parameters);

/// A kernel holds its arguments, so only one thread at a time can use this.
class Launcher {
 public:
  Launcher(cl::Context context, Target target, std::filesystem::path kernel_folder = {});

  /// A program is built only once.
  BuiltPlan build(const Plan& plan);

  /// Returns the event of the product's end. If A and B need not be read, the plan may be empty.
  cl::Event enqueue(const cl::CommandQueue& queue, BuiltPlan& plan, const Product& product,
                    ScratchPool& pool, const std::vector<cl::Event>& wait_list = {});

 private:
  class Commands;

  void enqueue_packed(Commands& commands, BuiltPlan& plan, const Product& product);
  void enqueue_direct(Commands& commands, BuiltPlan& plan, const Product& product);
  void add_parts(Commands& commands, const cl::Buffer& parts, std::size_t count,
                 const cl::Buffer& c, const Output& out);

  cl::Context context_;
  Target target_;
  std::filesystem::path kernel_folder_;
  std::map<std::pair<std::string, Parameters>, std::array<cl::Kernel, 3>> built_;
  cl::Kernel add_parts_;
};

}  // namespace cltour::gemm
