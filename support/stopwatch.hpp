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
template <typename Measure>
double warm_median(std::size_t repeats, Measure measure) {
  measure();
  std::vector<double> times(repeats);
  std::generate(times.begin(), times.end(), measure);
  return median(times);
}

}  // namespace cltour
