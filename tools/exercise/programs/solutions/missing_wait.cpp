// A queue orders its own commands only, and a blocking read waits for nothing but itself. The event
// carries the order from one queue to the other. The flush makes sure that the kernel starts.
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
  cl_event computed = nullptr;
  check(clEnqueueNDRangeKernel(compute, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                               &computed));
  check(clFlush(compute));

  Numbers results(count);
  check(
      clEnqueueReadBuffer(download, out, CL_TRUE, 0, bytes, results.data(), 1, &computed, nullptr));
  clReleaseEvent(computed);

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
