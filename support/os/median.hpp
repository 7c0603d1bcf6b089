// Timing something by its median, which one slow run cannot spoil.
#pragma once

#include <CL/opencl.hpp>

#include <algorithm>
#include <functional>
#include <vector>

#include "support/os/stopwatch.hpp"

namespace cltour {

/// The middle one, or the larger of the middle two. If they are structs, `time` orders them.
template <typename Run, typename Time = std::identity>
Run median(std::vector<Run> runs, Time time = {}) {
  std::ranges::sort(runs, {}, time);
  return runs.at(runs.size() / 2);
}

/// Calls `measure` once to warm up, and returns the median of what so many more calls return.
template <typename Time = std::identity>
auto median_run(std::size_t repeats, auto measure, Time time = {}) {
  std::vector<decltype(measure())> runs;
  measure();
  while (runs.size() < repeats) runs.push_back(measure());
  return median(std::move(runs), time);
}

/// The median time of the commands that `enqueue` adds to the queue, on the host's clock. Short
/// ones run many times in a row, so that waking the device counts for little.
inline double median_ms(const cl::CommandQueue& queue, const std::function<void()>& enqueue) {
  int in_a_row = 1;
  return median_run(5, [&] {
    const Stopwatch stopwatch;
    for (int i = 0; i < in_a_row; ++i) enqueue();
    queue.finish();
    const double ms = stopwatch.ms() / in_a_row;
    in_a_row = static_cast<int>(std::clamp(5 / ms, 1.0, 30.0));
    return ms;
  });
}

}  // namespace cltour
