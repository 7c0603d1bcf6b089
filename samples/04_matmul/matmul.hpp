#pragma once

#include <string>
#include <vector>

#include "support/operand_options.hpp"
#include "support/product_check.hpp"
#include "support/sample.hpp"

struct Options : cltour::CommonOptions {
  cltour::OperandOptions operands;
  cltour::Size local;
  cltour::Size item;
  bool no_guard = false;
};

struct Run {
  cltour::Size local;
  cltour::Size global;
  double kernel_ms = 0;
  cltour::Matrix c;
  std::vector<float> sentinels;  ///< The memory just past C, as the kernel left it.
};

Options parse_options(int argc, char** argv);
cltour::Operands load_operands(const Options& options, const cl::Device& device);

/// The local sizes to try. Throws an Error if one is past a limit, or --item is outside the launch.
std::vector<cltour::Size> local_sizes(const Options& options, const cltour::Operands& operands,
                                      const cl::Device& device, const cl::Kernel& kernel);

/// A, B and C, each followed by as much memory as the padding items of the launch could reach, so
/// that they do no harm. What follows C is the sentinels.
struct SafeBuffers {
  SafeBuffers(const cl::Context& context, const cltour::Operands& operands,
              const cltour::Size& global, bool no_guard);
  std::vector<float> read_sentinels(const cl::CommandQueue& queue) const;

  cl::Buffer a, b, c;
  std::size_t c_bytes = 0;
};

void draw_runs(const std::vector<Run>& runs, const Options& options);
int report(const cl::Device& device, const cltour::Operands& operands, const std::vector<Run>& runs,
           const Options& options);
