// Scans, filters and sorts some numbers, and checks each result against the standard library's.
#include <algorithm>
#include <iostream>
#include <numeric>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  Scanner scanner = make_scanner(queue, KERNEL_DIR "/scan");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  std::vector<cl_uint> numbers(cltour::suitable_length(device, 100003));
  for (cl_uint i = 0; i < numbers.size(); ++i) numbers[i] = (i * i + 1) * 2654435761U;
  const std::size_t count = numbers.size();
  // A buffer that starts as a copy of the numbers. `false` says that it is not read-only.
  const auto upload = [&] { return cl::Buffer(queue, numbers.begin(), numbers.end(), false); };
  bool right = true;
  const auto check = [&](const char* job, const cl::Buffer& buffer, std::size_t length,
                         const std::vector<cl_uint>& expected) {
    std::vector<cl_uint> result(count);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(cl_uint), result.data());
    const bool same =
        length == expected.size() && std::equal(expected.begin(), expected.end(), result.begin());
    std::cout << job << (same ? ": as on the host\n" : ": not as on the host\n");
    right = right && same;
  };

  std::vector<cl_uint> sums(count), multiples, sorted = numbers;
  std::exclusive_scan(numbers.begin(), numbers.end(), sums.begin(), cl_uint{0});
  std::ranges::copy_if(numbers, std::back_inserter(multiples),
                       [](cl_uint n) { return n % 3 == 0; });
  std::ranges::sort(sorted);

  const cl::Buffer scanned = upload(), kept = upload(), keys = upload();
  enqueue_scan(scanner, scanned, count);
  check("scan", scanned, count, sums);
  check("keep", kept, keep_in_order(scanner, upload(), count, kept), multiples);
  enqueue_sort(scanner, keys, count, 32);
  check("sort", keys, count, sorted);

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
