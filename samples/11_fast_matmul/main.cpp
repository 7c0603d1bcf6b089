// Lesson 11: from the naive matrix multiply to library speed. The ideas are in kernels/gemm.
#include "fast_matmul.hpp"

Result measure(const gemm::Choice& choice, Problem& problem, const Options& options) {
  const cltour::Operands& operands = problem.operands;
  const std::size_t bytes = cltour::bytes_of(problem.c.values);
  gemm::Multiplier multiplier(problem.queue, choice, options);

  // Every step writes the same buffer, so none may inherit the last one's answer.
  problem.queue.enqueueFillBuffer(problem.buffers.c, cltour::poison_bits, 0, bytes);

  const double ms = cltour::warm_median(options.repeats, [&] {
    // A step can be several commands. Packing counts as part of it.
    const auto [first, last] =
        multiplier.enqueue(problem.buffers, {operands.m(), operands.k(), operands.n()});
    cltour::wait_with_progress(last, choice.step->name);
    return cltour::ms_between(first.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
                              last.getProfilingInfo<CL_PROFILING_COMMAND_END>());
  });

  problem.queue.enqueueReadBuffer(problem.buffers.c, CL_TRUE, 0, bytes, problem.c.values.data());
  return {choice, ms, cltour::check_product(operands, problem.c)};
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  const cl::Context context(device);
  cltour::say_device(device);

  Problem problem{cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE),
                  options.operands.load(device, default_shape(device, options))};
  problem.c = cltour::poisoned_matrix(problem.operands.m(), problem.operands.n());
  problem.buffers = {cltour::buffer_from(context, problem.operands.a.values, CL_MEM_READ_ONLY),
                     cltour::buffer_from(context, problem.operands.b.values, CL_MEM_READ_ONLY),
                     cltour::buffer_from(context, problem.c.values)};

  const std::vector<const gemm::Step*> steps = steps_to_run(device, problem.operands, options);
  gemm::Tuning tuning = gemm::load_tuning(device);
  if (options.tune) tune(steps, problem, options, tuning);

  std::vector<Result> results;
  cltour::Progress progress;
  for (const gemm::Step* step : steps) {
    progress.show(step->name);
    results.push_back(measure(gemm::choose(*step, device, tuning), problem, options));
  }
  progress.clear();
  return report(problem, results, options);
} catch (...) {
  return cltour::report_failure();
}
