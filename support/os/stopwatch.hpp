// The host's clock.
#pragma once

#include <chrono>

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

}  // namespace cltour
