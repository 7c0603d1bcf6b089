#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"

using Numbers = std::vector<cl_uint>;

struct Options : cltour::CommonOptions {
  std::size_t size = 1000;
  std::size_t local = 8;
  std::string mistake;
};

struct Pass {
  std::size_t numbers = 0;
  std::size_t groups = 0;
  cl::Event launch;
};

Options parse_options(int argc, char** argv);

/// Whole numbers, so that the sum is exact in any order. It wraps round at 2^32, as the host's
/// does.
Numbers make_numbers(const Options& options, const cl::Device& device);

/// The rounds in which the first group folds its numbers, in the terminal and as SVG.
void draw_tree(const Numbers& numbers, const Options& options);

int report(const cl::Device& device, const Numbers& numbers, const std::vector<Pass>& passes,
           cl_uint total, const Options& options);
