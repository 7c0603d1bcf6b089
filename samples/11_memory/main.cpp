// Times three transposes against a copy, and checks every result.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  // A matrix that fitted in the cache would measure the cache.
  const std::size_t side = cltour::suitable_side(device, 4096), count = side * side;
  std::vector<float> matrix(count), expected(count), result;
  for (std::size_t i = 0; i < count; ++i) {
    matrix[i] = static_cast<float>(i);
    expected[i % side * side + i / side] = matrix[i];
  }

  // Each float is read once and written once, and both count.
  const double megabytes = 2e-6 * sizeof(float) * static_cast<double>(count);
  std::cout << "copy: " << megabytes / copy_ms(queue, count) << " GB/s\n";
  bool right = true;
  for (const char* name : {"naive", "coalesced", "padded"}) {
    const double ms = transpose(queue, KERNEL_DIR "/transpose.cl", name, matrix, side, result);
    std::cout << name << ": " << megabytes / ms << " GB/s\n";
    right = right && result == expected;
  }
  std::cout << (right ? "Verified: every result matches" : "WRONG: a result differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
