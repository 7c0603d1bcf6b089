// A non-blocking write may read the host's memory at any time until it is complete, so the host
// waits for that before it gathers the next batch. The kernel and the read carry on meanwhile.
#include "given.hpp"

constexpr size_t batch = 64;

Numbers convert_all(const Setup& setup, const Numbers& numbers) {
  cl_command_queue queue = setup.make_queue();
  cl_mem in = setup.make_buffer(batch * sizeof(cl_uint));
  cl_mem out = setup.make_buffer(batch * sizeof(cl_uint));
  Numbers staging(batch);
  Numbers results(numbers.size());

  for (size_t first = 0; first < numbers.size(); first += batch) {
    const size_t count = std::min(batch, numbers.size() - first);
    const size_t bytes = count * sizeof(cl_uint);
    for (size_t i = 0; i < count; ++i) staging[i] = numbers[first + i];
    setup.set_arguments(in, out, count);

    cl_event sent = nullptr;
    check(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, bytes, staging.data(), 0, nullptr, &sent));
    check(clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                                 nullptr));
    check(
        clEnqueueReadBuffer(queue, out, CL_FALSE, 0, bytes, &results[first], 0, nullptr, nullptr));
    if (first + count < numbers.size()) check(clWaitForEvents(1, &sent));  // Before the next batch.
    clReleaseEvent(sent);
  }

  check(clFinish(queue));
  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseCommandQueue(queue);
  return results;
}

int main(int argc, char** argv) {
  const Setup setup;
  print_results(convert_all(setup, numbers_from(argc, argv)));
}
