// Lesson 4: a matrix multiply, with one work-item for each element of the result.
#include "matmul.hpp"

Run multiply(const cl::CommandQueue& queue, cl::Kernel& kernel, const cltour::Operands& operands,
             const cltour::Size& local, bool no_guard) {
  const std::size_t m = operands.m();
  const std::size_t k = operands.k();
  const std::size_t n = operands.n();

  // Dimension 0 runs along C's columns, so n comes first. Both are rounded up to whole groups.
  const cltour::Size global = {cltour::round_up(n, local[0]), cltour::round_up(m, local[1])};

  const SafeBuffers buffers(queue.getInfo<CL_QUEUE_CONTEXT>(), operands, global, no_guard);
  kernel.setArg(0, buffers.a);
  kernel.setArg(1, buffers.b);
  kernel.setArg(2, buffers.c);
  kernel.setArg(3, static_cast<cl_uint>(m));
  kernel.setArg(4, static_cast<cl_uint>(k));
  kernel.setArg(5, static_cast<cl_uint>(n));

  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(global[0], global[1]),
                             cl::NDRange(local[0], local[1]), nullptr, &launch);
  cltour::wait_with_progress(launch, "multiplying");

  cltour::Matrix c = cltour::poisoned_matrix(m, n);
  queue.enqueueReadBuffer(buffers.c, CL_TRUE, 0, m * n * sizeof(float), c.values.data());
  return {local, global, cltour::elapsed_ms(launch), std::move(c), buffers.read_sentinels(queue)};
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  const cltour::Operands operands = load_operands(options, device);

  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program = cltour::build_program(context, options.kernel("matmul.cl"),
                                                    options.no_guard ? "-D NO_GUARD" : "");
  cl::Kernel kernel = cltour::make_kernel(program, "matmul");

  std::vector<Run> runs;
  for (const cltour::Size& local : local_sizes(options, operands, device, kernel)) {
    runs.push_back(multiply(queue, kernel, operands, local, options.no_guard));
  }
  return report(device, operands, runs, options);
} catch (...) {
  return cltour::report_failure();
}
