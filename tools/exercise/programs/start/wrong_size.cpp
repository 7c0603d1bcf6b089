// An exercise for lesson 10_debugging.
//
// Every call in this program succeeds, and its first results are right. Most of the others are 0.
//
// Repair convert_all, so that its results are right and cltour-check has nothing to report.
// Check your answer with: cltour-exercise check wrong_size
#include "given.hpp"

Numbers convert_all(const Setup& setup, const Numbers& numbers) {
  const size_t size = numbers.size();
  cl_command_queue queue = setup.make_queue();
  cl_mem in = setup.make_buffer(size * sizeof(cl_uint));
  cl_mem out = setup.make_buffer(size * sizeof(cl_uint));
  setup.set_arguments(in, out, size);

  Numbers results(size);
  check(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, size, numbers.data(), 0, nullptr, nullptr));
  check(
      clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &size, nullptr, 0, nullptr, nullptr));
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, results.data(), 0, nullptr, nullptr));

  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseCommandQueue(queue);
  return results;
}

int main(int argc, char** argv) {
  const Setup setup;
  print_results(convert_all(setup, numbers_from(argc, argv)));
}
