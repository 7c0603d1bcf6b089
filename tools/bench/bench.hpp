#pragma once

#include "cltour/gemm.hpp"
#include "support/cli/operand_options.hpp"
#include "support/support.hpp"
#include "support/verify/product_check.hpp"

struct Options : cltour::CommonOptions {
  cltour::OperandOptions operands;
  std::size_t rounds = 0;
  bool no_pin = false;
  bool no_clblast = false;
  bool transposed = false;
  bool sweep = false;
  std::size_t sweep_shapes = 100;
  std::size_t seed = 1;
};

struct Timing {
  std::string name, version;
  std::string peer;  ///< Empty for ours.
  double ms = 0;
  cltour::ProductCheck check;
};

/// One shape, with the library's own choice of kernel first.
struct Comparison {
  cltour::Size shape;
  std::vector<Timing> timings;

  double multiply_adds() const { return static_cast<double>(cltour::product(shape)); }
};

/// Times and verifies every contender.
Comparison compare(const cltour::Operands& operands, const cltour::Gemm& gemm,
                   const cl::CommandQueue& queue, const Options& options);

/// The same shapes on every machine, for one seed.
std::vector<cltour::Shape> sweep_shapes(std::size_t count, std::size_t seed);
void say_sweep_row(const cltour::Report& report, const Comparison& comparison);
/// Each peer's worst ratio and geometric mean, and the chart.
void show_sweep(cltour::Report& report, const std::vector<Comparison>& comparisons,
                const cl::Device& device, const Options& options);
