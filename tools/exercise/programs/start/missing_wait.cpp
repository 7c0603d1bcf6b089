// An exercise for lesson 08_dual_device.
//
// This program computes in one queue and downloads in another. On some runs it prints the right
// numbers, and on others it does not.
//
// Repair convert_all, so that its results are right and cltour-check has nothing to report.
// Check your answer with: cltour-exercise check missing_wait
#include "given.hpp"

Numbers convert_all(const Setup& setup, const Numbers& numbers) {
  const size_t count = numbers.size();
  const size_t bytes = count * sizeof(cl_uint);
  cl_command_queue compute = setup.make_queue();
  cl_command_queue download = setup.make_queue();
  cl_mem in = setup.make_buffer(bytes);
  cl_mem out = setup.make_buffer(bytes);
  setup.set_arguments(in, out, count);

  check(clEnqueueWriteBuffer(compute, in, CL_TRUE, 0, bytes, numbers.data(), 0, nullptr, nullptr));
  check(clEnqueueNDRangeKernel(compute, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                               nullptr));

  Numbers results(count);
  check(clEnqueueReadBuffer(download, out, CL_TRUE, 0, bytes, results.data(), 0, nullptr, nullptr));

  check(clFinish(compute));
  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseCommandQueue(download);
  clReleaseCommandQueue(compute);
  return results;
}

int main(int argc, char** argv) {
  const Setup setup;
  print_results(convert_all(setup, numbers_from(argc, argv)));
}
