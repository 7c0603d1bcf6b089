// An exercise for lesson 10_debugging.
//
// This program works in batches, so that it should need little memory. Its results are right, but
// the longer it runs, the more it holds. By the end it must have released all that it made.
//
// Repair convert_all, so that its results are right and cltour-check has nothing to report.
// Check your answer with: cltour-exercise check leak
#include "given.hpp"

constexpr size_t batch = 16;

Numbers convert_all(const Setup& setup, const Numbers& numbers) {
  cl_command_queue queue = setup.make_queue();
  Numbers results(numbers.size());

  for (size_t first = 0; first < numbers.size(); first += batch) {
    const size_t count = std::min(batch, numbers.size() - first);
    const size_t bytes = count * sizeof(cl_uint);
    cl_mem in = clCreateBuffer(setup.context, CL_MEM_READ_ONLY, bytes, nullptr, nullptr);
    cl_mem out = clCreateBuffer(setup.context, CL_MEM_WRITE_ONLY, bytes, nullptr, nullptr);
    setup.set_arguments(in, out, count);

    cl_event arrived = nullptr;
    check(
        clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, bytes, &numbers[first], 0, nullptr, nullptr));
    check(clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                                 nullptr));
    check(
        clEnqueueReadBuffer(queue, out, CL_FALSE, 0, bytes, &results[first], 0, nullptr, &arrived));
    check(clWaitForEvents(1, &arrived));

    clReleaseMemObject(in);
  }

  clReleaseCommandQueue(queue);
  return results;
}

int main(int argc, char** argv) {
  const Setup setup;
  print_results(convert_all(setup, numbers_from(argc, argv)));
}
