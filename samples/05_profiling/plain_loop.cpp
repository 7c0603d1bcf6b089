// "Why is my plain loop faster?" The same arithmetic, on the host and through OpenCL.
#include "profiling.hpp"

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

namespace {

Duel duel(const cl::CommandQueue& queue, cl::Kernel& kernel, int terms, std::size_t n) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::vector<float> x = cltour::random_floats(n, 2);
  std::vector<float> by_loop(n);
  std::vector<float> by_device = cltour::poisoned(n);
  const cl::Buffer device_x(context, CL_MEM_READ_ONLY, cltour::bytes_of(x));
  const cl::Buffer device_y = cltour::buffer_from(context, by_device);
  cltour::set_args(kernel, device_x, device_y);

  const double loop_ms = cltour::warm_median(3, [&] {
    const cltour::Stopwatch stopwatch;
    plain_loop(terms, x.data(), by_loop.data(), n);
    return stopwatch.ms();
  });
  std::vector<Duel> runs(4);
  for (Duel& run : runs) {
    cl::Event written, computed, read;
    const cltour::Stopwatch stopwatch;
    queue.enqueueWriteBuffer(device_x, CL_FALSE, 0, cltour::bytes_of(x), x.data(), nullptr,
                             &written);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, n, cl::NullRange, nullptr, &computed);
    queue.enqueueReadBuffer(device_y, CL_TRUE, 0, cltour::bytes_of(x), by_device.data(), nullptr,
                            &read);
    run = {terms,
           n,
           loop_ms,
           stopwatch.ms(),
           cltour::elapsed_ms(written) + cltour::elapsed_ms(read),
           cltour::elapsed_ms(computed)};
  }
  std::ranges::sort(runs.begin() + 1, runs.end(), {}, &Duel::opencl_ms);  // The first warmed up.
  Duel result = runs[2];
  result.verdict = cltour::compare(by_device, by_loop, polynomial_roundings);
  return result;
}

}  // namespace

std::vector<Duel> duel_with_loop(const cl::CommandQueue& queue, const Options& options) {
  const std::size_t largest =
      cltour::is_simulator(queue.getInfo<CL_QUEUE_DEVICE>()) ? 1024 : 1 << 22;
  std::vector<Duel> duels;
  for (const int terms : {few_terms, many_terms}) {
    cl::Kernel kernel = build_polynomial(queue.getInfo<CL_QUEUE_CONTEXT>(), terms, options);
    for (std::size_t n = 1024; n <= largest; n *= 16)
      duels.push_back(duel(queue, kernel, terms, n));
  }
  return duels;
}
