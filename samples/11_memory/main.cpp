// Measures the device's two roofs, holds three transposes against them, and checks every result.
#include <cmath>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = build_multiply_adds(context, KERNEL_DIR "/multiply_adds.cl");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  const std::size_t side = choose_side(queue, program), count = side * side;
  std::vector<float> values(count), transposed(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(i % 1000003);
    transposed[i] = static_cast<float>((i % side * side + i / side) % 1000003);
  }
  const Matrices matrices = upload(context, side, values);
  const auto measure = [&](const Launch& launch) {
    poison(queue, matrices);
    return time_ms(queue, launch);
  };

  const Launch moving = copy(context, KERNEL_DIR "/copy.cl", matrices);
  const Launch computing = multiply_adds(program, matrices);
  Roofs roofs;
  roofs.gb_s = billions_a_second(moving.bytes, measure(moving));
  bool right = download(queue, matrices, count) == values;
  roofs.gflops = billions_a_second(computing.operations, measure(computing));
  const std::vector<float> sums = download(queue, matrices, multiply_adds_count(side));
  for (std::size_t i = 0; i < sums.size(); ++i) {
    // About 1000 roundings, each of up to 2^-24.
    right = right && std::abs(sums[i] / after_multiply_adds(values[i]) - 1) < 7e-5F;
  }
  std::cout << "Roofs: " << roofs.gb_s << " GB/s and " << roofs.gflops << " GFLOP/s\n";

  for (const char* name : {"naive", "coalesced", "padded"}) {
    const Launch launch = transpose(context, KERNEL_DIR "/transpose.cl", name, matrices);
    std::cout << name << ": " << measure(launch) << " ms, where the roofs allow "
              << shortest_ms(launch, roofs) << " ms\n";
    right = right && download(queue, matrices, count) == transposed;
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
