// The host's clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace cltour {

/// Milliseconds on a clock that never jumps.
inline double host_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

class Stopwatch {
 public:
  double ms() const { return host_ms() - start_; }

 private:
  double start_ = host_ms();
};

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

/// The median of the times that `measure` returns, after one call to warm up.
double warm_median(std::size_t repeats, auto measure) {
  measure();
  std::vector<double> times(repeats);
  std::generate(times.begin(), times.end(), measure);
  return median(times);
}

/// The same where `measure` returns a struct: the one whose member `time` is in the middle.
auto median_run(std::size_t repeats, auto measure, auto time) {
  std::vector<decltype(measure())> runs;
  for (std::size_t run = 0; run <= repeats; ++run) runs.push_back(measure());
  std::ranges::sort(runs.begin() + 1, runs.end(), {}, time);
  return runs[1 + repeats / 2];
}

}  // namespace cltour
