// Runs one job whole and then in 16 chunks, times both, and checks both.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const Queues queues = make_queues(context, device);
  cl::Kernel kernel(cltour::build_program(context, KERNEL_DIR "/scramble.cl"), "scramble");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  const std::size_t count = cltour::suitable_length(device, 1 << 22);
  constexpr cl_uint steps = 20;
  const Pinned input = pin(context, queues.upload, count);
  const Pinned output = pin(context, queues.download, count);
  std::iota(input.values.begin(), input.values.end(), 0);
  std::vector<cl_uint> expected(input.values.begin(), input.values.end());
  for (cl_uint& value : expected) {
    for (cl_uint step = 0; step < steps; ++step) value = value * factor + increment;
  }

  bool right = true;
  for (const std::size_t how_many : {1, 16}) {
    std::vector<Chunk> chunks = cut_into_chunks(context, count, how_many);
    run_pipeline(queues, kernel, steps, input, output, chunks);  // The first run is slow.
    std::ranges::fill(output.values, 0);

    const auto started = std::chrono::steady_clock::now();
    run_pipeline(queues, kernel, steps, input, output, chunks);
    const std::chrono::duration<double, std::milli> took =
        std::chrono::steady_clock::now() - started;
    std::cout << how_many << " chunk(s): " << took.count() << " ms\n";
    right = right && std::ranges::equal(output.values, expected);
  }
  unpin(queues.upload, input);
  unpin(queues.download, output);
  std::cout << (right ? "Verified: both results match" : "WRONG: a result differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
