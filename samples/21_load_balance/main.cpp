// Times each device alone, then both with even and with balanced shares, and checks each product.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  // The usual device and any other. Oclgrind, a simulator, is too slow to be of use.
  const cl::Device first = cltour::select_device();
  std::vector<cl::Device> others = cltour::all_devices();
  std::erase_if(others, [&](const cl::Device& one) {
    return one.get() == first.get() || cltour::is_simulator(one);
  });
  const std::array<cl::Device, 2> devices =
      others.empty() ? split_in_two(first) : std::array{first, others[0]};

  // Small whole numbers leave nothing to round, so the check can ask for equality.
  const std::size_t m =
      std::min(cltour::suitable_side(devices[0], 600), cltour::suitable_side(devices[1], 600));
  const std::size_t k = m / 2, n = m / 3;
  std::vector<float> a(m * k), b(k * n), c, expected(m * n);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i * 7 % 19) - 9;
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i * 5 % 23) - 11;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    for (std::size_t i = 0; i < k; ++i) expected[at] += a[at / n * k + i] * b[i * n + at % n];
  }

  std::array<Worker, 2> workers;
  for (const std::size_t i : {0, 1}) {
    std::cout << "Device: " << cltour::device_name(devices[i]) << '\n';
    const cl::Context context(devices[i]);
    workers[i] = make_worker(context, devices[i], m, k, n);
    use_plain_kernel(workers[i], cltour::build_program(context, KERNEL_DIR "/matmul.cl"), k, n);
  }
  if (others.empty() && devices[0].get() != devices[1].get()) {
    std::cout << "The halves are equal, so device 1 does every multiply 3 times\n";
    handicap(workers[1], 3);
  }

  // Each runs twice, since a first run is slow.
  const auto time = [&](const Scheduler& scheduler) {
    double ms = 0;
    for (int run = 0; run < 2; ++run) {
      c.assign(m * n, NAN);
      ms = share(workers, {m, k, n, a.data(), b.data(), c.data()}, scheduler).ms;
    }
    return ms;
  };
  const std::array one_row_ms = {time(fixed_split(1, 0)), time(fixed_split(0, 1))};
  std::array<Cost, 2> costs;
  bool right = true;
  for (const std::size_t i : {0, 1}) {
    const double ms = time(i == 0 ? fixed_split(m, 0) : fixed_split(0, m));
    std::cout << "Device " << i << " alone: " << ms << " ms\n";
    costs[i] = cost_from(one_row_ms[i], ms, m);
    right = right && c == expected;
  }
  std::cout << "Even split: " << time(fixed_split(m - m / 2, m / 2)) << " ms\n";
  right = right && c == expected;
  std::cout << "Balanced split: " << time(balanced_split(m, costs)) << " ms\n";
  right = right && c == expected;
  std::cout << (right ? "Verified: every product matches" : "WRONG: a product differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
