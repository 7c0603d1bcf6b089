#pragma once

#include <functional>

#include "cltour/gemm.hpp"
#include "support/cli/operand_options.hpp"
#include "support/support.hpp"
#include "support/verify/product_check.hpp"

using Parameters = cltour::Gemm::Parameters;

struct Options : cltour::CommonOptions {
  cltour::OperandOptions operands;
  std::string kernel_name;  ///< A step, "best" or "all".
  std::size_t repeats = 3;
  bool tune = false;
  std::size_t tune_seconds = 30;
};

enum class DeviceKind { any, cpu, tensor_cores };

struct Step {
  std::string name;  ///< Its kernel is gemm/NAME.cl, with _ for -.
  std::string idea;
  DeviceKind made_for = DeviceKind::any;
};

/// From the naive multiply to the fastest.
const std::vector<Step>& steps();
/// The tile sizes worth trying for a step or a kernel of the library's, with the default first.
std::vector<Parameters> candidates(const std::string& kernel, const cl::Device& device);
/// Empty if the step is for such a device.
std::string reason_against(const Step& step, const cl::Device& device);

struct Problem {
  cl::Device device;
  cltour::Operands operands;
  std::filesystem::path kernel_folder;
  std::size_t repeats = 0;
  cl::Context context{device};
  cl::CommandQueue queue{context, device, CL_QUEUE_PROFILING_ENABLE};
  cltour::Matrix c;  ///< The latest result.
};

struct Result {
  Step step;
  Parameters parameters;
  double ms = 0;
  cltour::ProductCheck check;
};

struct Skipped {
  std::string kernel, reason;
};

/// Builds, times and checks a step. Throws an Error, as unsupported, if the sizes are too large.
Result measure_step(const Step& step, const Parameters& sizes, Problem& problem);
/// The same for the kernel that the library chooses.
Result measure_best(const cltour::Gemm::Tuning& tuning, Problem& problem);
cltour::Gemm::Choice choice_of_best(const cltour::Gemm::Tuning& tuning, const Problem& problem);

/// Stores and returns the fastest of the kernel's candidates that gives the right product.
Parameters tune(const cltour::Report& report, const std::string& kernel, const cl::Device& device,
                double budget_seconds, const std::function<Result(const Parameters&)>& measure);

int show_results(cltour::Report& report, const Problem& problem, const std::vector<Result>& results,
                 const std::vector<Skipped>& skipped, const Options& options);
