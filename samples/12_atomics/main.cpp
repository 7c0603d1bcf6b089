// Makes a histogram and a sum in each way that the device has, and checks them all.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program histograms = build_with_newest_language(context, KERNEL_DIR "/histogram.cl");
  const cl::Program sums = build_with_newest_language(context, KERNEL_DIR "/atomic_sum.cl");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  std::vector<cl_uint> values(cltour::suitable_length(device, 100003)), histogram(bins), sum(1);
  for (cl_uint i = 0; i < values.size(); ++i) {
    values[i] = i * i * 2654435761U;
    ++histogram[values[i] >> 24];
    sum[0] += values[i];
  }
  const Numbers numbers{cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                   values.size() * sizeof(cl_uint), values.data()),
                        values.size()};

  bool right = true;
  const auto run = [&](const cl::Program& program, const std::string& name,
                       std::size_t numbers_an_item, const std::vector<cl_uint>& expected) {
    const Tally tally = prepare(program, name, numbers, numbers_an_item, expected.size());
    enqueue(queue, tally);
    const bool same = read_counters(queue, tally) == expected;
    std::cout << name << (same ? ": as on the host\n" : ": not as on the host\n");
    right = right && same;
  };
  run(histograms, "histogram_global", 1, histogram);
  run(histograms, "histogram_local", per_item, histogram);
  run(sums, "sum_global", 1, sum);
  run(sums, "sum_local", per_item, sum);
  for (const char* name : {"sum_sub_group", "sum_work_group"}) {
    if (has_kernel(sums, name)) {
      run(sums, name, per_item, sum);
    } else {
      std::cout << name << ": the driver does not offer the feature\n";
    }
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
