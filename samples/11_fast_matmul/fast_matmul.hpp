#pragma once

#include <string>
#include <vector>

#include "gemm/choice.hpp"
#include "support/product_check.hpp"
#include "support/sample.hpp"

namespace gemm = cltour::gemm;

struct Options : cltour::CommonOptions {
  cltour::OperandOptions operands;
  std::string kernel_name;  ///< A step, "best" or "all".
  std::size_t repeats = 3;
  bool tune = false;
  std::size_t tune_seconds = 30;
};

/// The matrices on the host and on the device.
struct Problem {
  cl::CommandQueue queue;
  cltour::Operands operands;
  gemm::Buffers buffers;
  cltour::Matrix c;  ///< The latest result.
};

struct Result {
  gemm::Choice choice;
  double ms = 0;
  cltour::ProductCheck check;
};

Options parse_options(int argc, char** argv);
cltour::Shape default_shape(const cl::Device& device, const Options& options);
std::vector<const gemm::Step*> steps_to_run(const cl::Device& device,
                                            const cltour::Operands& operands,
                                            const Options& options);

/// Builds, times and verifies one step.
Result measure(const gemm::Choice& choice, Problem& problem, const Options& options);

/// Tries other parameters for the steps, and stores the fastest that are right.
void tune(const std::vector<const gemm::Step*>& steps, Problem& problem, const Options& options,
          gemm::Tuning& tuning);

int report(const Problem& problem, const std::vector<Result>& results, const Options& options);
