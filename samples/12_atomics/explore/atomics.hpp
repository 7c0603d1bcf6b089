#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

struct Result {
  std::string kernel;
  double ms = 0, gb_s = 0;
  std::vector<cl_uint> counters, expected;
};

/// Each kernel's speed beside the copy's, under the first histogram if that is wrong.
/// `table` has a row for each result.
void draw_results(const cl::Device& device, const std::vector<Result>& results, cltour::Table table,
                  double copy_gb_s, const std::string& svg_file);
