// An exercise for lesson 18_overlap.
//
// This program gathers each batch in `staging`, as if from a file, and sends it off. It is right
// for up to 64 numbers. With more, some drivers give one batch the results of another.
//
// Repair convert_all, so that its results are right and cltour-check has nothing to report.
// Check your answer with: cltour-exercise check early_reuse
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

    check(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, bytes, staging.data(), 0, nullptr, nullptr));
    check(clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                                 nullptr));
    check(
        clEnqueueReadBuffer(queue, out, CL_FALSE, 0, bytes, &results[first], 0, nullptr, nullptr));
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
