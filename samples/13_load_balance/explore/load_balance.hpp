#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

/// One way to split the rows: the run whose time is the median, and the verdict on all runs.
struct Trial : Run {
  std::string name;
  cltour::Verdict verdict;
};

/// The trials are: each device alone, an even split, and a balanced or given one. Returns their
/// JSON members.
cltour::Json say_trials(const std::vector<Trial>& trials, const std::string& heading,
                        const cltour::CommonOptions& options);
