#include "plain_loop.hpp"

// A fair loop gets the processor's wide instructions too, where it has them. Clang cannot
// do this for a function that a header declares, so there add -march=native.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define WITH_WIDE_INSTRUCTIONS __attribute__((target_clones("fma", "default")))
#else
#define WITH_WIDE_INSTRUCTIONS
#endif

namespace {

template <int Terms>
__attribute__((always_inline)) inline void loop(const float* x, float* y, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    const float half_x = 0.5F * x[i];
    float sum = 1;
#pragma GCC unroll 64
    for (int term = 1; term < Terms; ++term) sum = sum * half_x + 1;
    y[i] = sum;
  }
}

}  // namespace

WITH_WIDE_INSTRUCTIONS void plain_loop(int terms, const float* x, float* y, std::size_t n) {
  terms == few_terms ? loop<few_terms>(x, y, n) : loop<many_terms>(x, y, n);
}
