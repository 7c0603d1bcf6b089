// Two ways to leave lanes idle. Both give the right result, slowly.
#include "memory.hpp"

using namespace cltour;

std::vector<Measurement> measure_occupancy(const Bench& bench) {
  cl::Kernel kernel = bench.kernel("idle_lanes.cl", "copy_through_local");
  const std::size_t items = std::bit_floor(bench.values.size() / 4);
  const std::size_t group = bench.group_size(kernel, std::min<std::size_t>(64, items));
  const std::size_t needed = group * sizeof(cl_float4);
  // The driver may need a little local memory itself.
  const std::size_t most = bench.device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - 1024;

  std::vector<Measurement> measurements;
  for (const std::size_t claimed : {needed, most / 4, most / 2, most}) {
    set_args(kernel, bench.matrices.in, bench.matrices.out, cl::Local(std::max(claimed, needed)));
    measurements.push_back(bench.measure("a group claims " + format_bytes(claimed),
                                         {kernel, items, group},
                                         std::span(bench.values).first(4 * items)));
  }
  return measurements;
}

std::vector<Measurement> measure_divergence(const Bench& bench) {
  constexpr cl_uint steps = 256, starts = 251;
  std::vector<std::array<cl_uint, 2>> ends;  // For each starting value, after either branch.
  for (cl_uint start = 0; start < starts; ++start) {
    cl_uint first = start, second = start;
    for (cl_uint step = 0; step < steps; ++step) {
      first = (first ^ first >> 7) * 5 + 1;
      second = (second ^ second << 9) * 3 + step;
    }
    ends.push_back({first, second});
  }

  cl::Kernel kernel = bench.kernel("idle_lanes.cl", "branch");
  // A GPU needs far more items before the launch's own cost stops counting.
  const std::size_t fraction = device_kind(bench.device) == "GPU" ? 8 : 256;
  std::vector<float> expected(std::bit_floor(bench.values.size() / fraction));
  std::vector<Measurement> measurements;
  for (const cl_uint run : {256, 64, 32, 16, 1}) {
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] = static_cast<float>(ends[i % starts][i / run % 2] >> 8);
    set_args(kernel, bench.matrices.out, run, steps);
    measurements.push_back(bench.measure(fmt::format("items agree in runs of {}", run),
                                         {kernel, expected.size(), cl::NullRange}, expected));
  }
  return measurements;
}
