// Buffers and transfers are measured in bytes, and launches in work-items. Both are a size_t, so
// the compiler cannot tell them apart. Two names, neither of them `size`, let a person do so.
#include "given.hpp"

Numbers convert_all(const Setup& setup, const Numbers& numbers) {
  const size_t count = numbers.size();
  const size_t bytes = count * sizeof(cl_uint);
  cl_command_queue queue = setup.make_queue();
  cl_mem in = setup.make_buffer(bytes);
  cl_mem out = setup.make_buffer(bytes);
  setup.set_arguments(in, out, count);

  Numbers results(count);
  check(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, bytes, numbers.data(), 0, nullptr, nullptr));
  check(clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                               nullptr));
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, results.data(), 0, nullptr, nullptr));

  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseCommandQueue(queue);
  return results;
}

int main(int argc, char** argv) {
  const Setup setup;
  print_results(convert_all(setup, numbers_from(argc, argv)));
}
