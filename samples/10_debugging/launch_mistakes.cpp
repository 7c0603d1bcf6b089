// Mistakes in a launch: its shape, its offset, and when it ends.
#include "debugging.hpp"

namespace {

cl::Kernel over_matrix(Lab& lab, cl_uint rows, cl_uint cols) {
  lab.prepare(std::size_t{rows} * cols);
  cl::Kernel kernel = lab.kernel("twice_2d");
  cltour::set_args(kernel, lab.in, lab.out, rows, cols);
  return kernel;
}

cltour::Verdict launched_in_1d(Lab& lab) {
  constexpr std::size_t rows = 6;
  constexpr std::size_t cols = 10;
  const cl::Kernel kernel = over_matrix(lab, rows, cols);
  WRONG(lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(rows * cols)))
  RIGHT(lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(cols, rows)))
  return lab.check_out();
}

cltour::Verdict swapped_axes(Lab& lab) {
  const auto run = [&lab](cl_uint rows, cl_uint cols) {
    const cl::Kernel kernel = over_matrix(lab, rows, cols);
    WRONG(lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(rows, cols)))
    RIGHT(lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(cols, rows)))
    return lab.check_out();
  };
  const cltour::Verdict square = run(8, 8);
  const cltour::Verdict oblong = run(6, 10);
  return {
      square.correct && oblong.correct,
      fmt::format("8x8 is {}, and at 6x10 {}", square.correct ? "right" : "wrong", oblong.text)};
}

cltour::Verdict offset_guard(Lab& lab) {
  lab.prepare(100);
  lab.wrong_code = "if (i >= count) return";  // This pair is in kernels/debugging.cl.
  lab.right_code = "if (i - get_global_offset(0) >= count) return";
  cl::Kernel kernel = lab.kernel("twice_from_offset");
  cltour::set_args(kernel, lab.in, lab.out, cl_uint{50});
  for (const std::size_t offset : {0, 50}) lab.queue.enqueueNDRangeKernel(kernel, offset, 64);
  return lab.check_out();
}

cltour::Verdict clock_stopped_early(Lab& lab) {
  lab.prepare(1);
  cl::Kernel kernel = lab.kernel("twice_slowly");
  const cl_uint rounds = cltour::is_simulator(lab.device) ? 20'000 : 50'000'000;
  cltour::set_args(kernel, lab.in, lab.out, rounds, 2.0F);

  cl::Event launch;
  double measured = 0;
  const cltour::Stopwatch clock;
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, cl::NullRange, nullptr, &launch);
  WRONG(measured = clock.ms())
  RIGHT(lab.queue.finish(); measured = clock.ms())

  cltour::Verdict result = lab.check_out();
  if (!result.correct) return result;
  const double real = cltour::elapsed_ms(launch);
  // The two clocks need not tick at exactly the same rate.
  return {measured > 0.9 * real,
          fmt::format("the host measured {:.3f} ms for a kernel that ran for {:.3f} ms", measured,
                      real)};
}

}  // namespace

std::vector<Mistake> launch_mistakes() {
  return {{"launched-in-1d", launched_in_1d, "only the first row is written",
           "In a 1-D launch, get_global_id(1) is 0 for every work-item. That is no error."},
          {"swapped-axes", swapped_axes, "right for square sizes only",
           "The kernel takes the column from dimension 0, so the launch is columns by rows."},
          {"offset-guard", offset_guard, "every part but the first is missing",
           "get_global_id includes the offset, so the guard turns away the whole second launch."},
          {"clock-stopped-early", clock_stopped_early, "a kernel that takes no time, at any size",
           "The enqueue call returns before the kernel has run. Wait for it, or ask its event."}};
}
