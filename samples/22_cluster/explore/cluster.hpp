#pragma once

#include <string>
#include <vector>

#include "lesson.hpp"
#include "support/cli/command_line.hpp"
#include "support/report/report.hpp"

/// One job on the first device alone, and on all of them: the runs whose times are the medians.
struct Comparison {
  std::size_t length = 0, steps = 0;
  Run alone, together;
};

/// The table and the timelines, which it also saves.
void show_comparisons(cltour::Report& report, const std::vector<Comparison>& comparisons,
                      const std::vector<Worker>& workers, const cltour::CommonOptions& options);
