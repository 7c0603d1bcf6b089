// Lesson 9: the items of a work-group share local memory and can wait for each other. Groups
// cannot.
#include "work_groups.hpp"

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  const Numbers numbers = make_numbers(options, device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  const bool one_launch = options.mistake == "across-groups";
  const cl::Program program = cltour::build_program(
      context, options.kernel("sum.cl"), options.mistake == "no-barrier" ? "-D NO_BARRIER" : "");
  cl::Kernel kernel = cltour::make_kernel(program, one_launch ? "sum_across_groups" : "sum");
  const std::size_t local = options.local;
  cltour::check_local_size({local}, device, kernel);

  // Each launch leaves one sum for each group, and the next launch adds those up.
  // The queue orders the launches, which is the only way to wait for all groups.
  std::vector<Pass> passes;
  cl::Buffer input = cltour::buffer_from(context, numbers);
  std::size_t count = numbers.size();
  do {
    const std::size_t groups = cltour::divide_up(count, 2 * local);
    const cl::Buffer sums = cltour::buffer_from(context, Numbers(groups, cltour::poison_bits));
    kernel.setArg(0, input);
    kernel.setArg(1, static_cast<cl_uint>(count));
    kernel.setArg(2, cl::Local(local * sizeof(cl_uint)));  // A size only: each group gets its own.
    kernel.setArg(3, sums);

    cl::Event launch;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * local, local, nullptr, &launch);
    passes.push_back({count, groups, launch});
    input = sums;
    count = groups;
  } while (count > 1 && !one_launch);

  cl_uint total = 0;
  queue.enqueueReadBuffer(input, CL_TRUE, 0, sizeof total, &total);
  return report(device, numbers, passes, total, options);
} catch (...) {
  return cltour::report_failure();
}
