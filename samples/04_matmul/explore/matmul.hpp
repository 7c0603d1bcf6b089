#pragma once

#include "support/cli/operand_options.hpp"
#include "support/support.hpp"
#include "support/verify/product_check.hpp"

struct Options : cltour::CommonOptions {
  cltour::OperandOptions operands;
  cltour::Size local;
  cltour::Size item;
  bool no_guard = false;
};

struct Run {
  cltour::Size local;
  cltour::Size global;
  cltour::Json kernel_ms;
  cltour::Matrix c;
  std::vector<float> sentinels;  ///< The memory just past C, as the kernel left it.
};

int show_runs(cltour::Report& report, const cl::Device& device, const cltour::Operands& operands,
              const std::vector<Run>& runs, const Options& options);
