#pragma once

#include <functional>

#include "gemm/plan.hpp"
#include "lesson.hpp"
#include "support/cli/operand_options.hpp"
#include "support/matrix/tuning_file.hpp"
#include "support/support.hpp"
#include "support/verify/product_check.hpp"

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
  cl::Device device;
  cltour::Operands operands;
  Product product;
  cltour::Matrix c;  ///< The latest result.
  cltour::Json skipped = cltour::Json::array();
};

struct Result {
  gemm::Plan plan;
  double ms = 0;
  cltour::ProductCheck check;
};

/// The sizes to try for one kernel, and how to try them.
struct Search {
  std::string kernel;
  std::vector<gemm::Parameters> candidates;
  std::function<Result(const gemm::Parameters&)> measure;
};

/// Stores and returns, for each search, the fastest sizes that give the right product.
cltour::Tuning tune(const cltour::Report& report, const std::vector<Search>& searches,
                    const cl::Device& device, const Options& options);

int show_results(cltour::Report& report, const Problem& problem, const std::vector<Result>& results,
                 const Options& options);
