// Two ways to leave lanes idle. Both give the right result, slowly.
#include "mistakes.hpp"

using namespace cltour;

namespace {

// The kernel's first argument is its output.
Measurement measure(const cl::CommandQueue& queue, const std::string& name, cl::Kernel& kernel,
                    std::size_t items, const cl::NDRange& group,
                    const std::vector<float>& expected) {
  const Progress progress("timing " + name);
  std::vector<float> result = poisoned(expected.size());
  const cl::Buffer out = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), result);
  kernel.setArg(0, out);
  const double ms =
      median_ms(queue, [&] { queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group); });
  queue.enqueueReadBuffer(out, CL_TRUE, 0, bytes_of(result), result.data());
  const Verdict verdict = compare(result, expected, 0);
  return {{.name = name, .ms = ms}, {verdict.correct, name + ": " + verdict.text}};
}

}  // namespace

std::vector<Measurement> measure_occupancy(const cl::CommandQueue& queue,
                                           const cl::Program& program, std::size_t floats) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  cl::Kernel kernel = make_kernel(program, "copy_through_local");
  const std::size_t items = std::bit_floor(floats / 4);
  const std::vector<float> values = random_floats(4 * items, 1);
  const cl::Buffer in = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), values);
  kernel.setArg(1, in);
  const std::size_t group = fitting_group(kernel, device, std::min<std::size_t>(64, items))[0];
  const std::size_t needed = group * sizeof(cl_float4);
  // The driver may need a little local memory itself.
  const std::size_t most = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - 1024;

  std::vector<Measurement> measurements;
  for (const std::size_t claimed : {needed, most / 4, most / 2, most}) {
    kernel.setArg(2, cl::Local(std::max(claimed, needed)));
    measurements.push_back(
        measure(queue, "a group claims " + format_bytes(claimed), kernel, items, group, values));
  }
  return measurements;
}

std::vector<Measurement> measure_divergence(const cl::CommandQueue& queue,
                                            const cl::Program& program, std::size_t floats) {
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

  cl::Kernel kernel = make_kernel(program, "branch");
  // A GPU needs far more items before the launch's own cost stops counting.
  const std::size_t fraction = device_kind(queue.getInfo<CL_QUEUE_DEVICE>()) == "GPU" ? 8 : 256;
  std::vector<float> expected(std::bit_floor(floats / fraction));
  std::vector<Measurement> measurements;
  for (const cl_uint run : {256, 64, 32, 16, 1}) {
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] = static_cast<float>(ends[i % starts][i / run % 2] >> 8);
    kernel.setArg(1, run);
    kernel.setArg(2, steps);
    measurements.push_back(measure(queue, fmt::format("items agree in runs of {}", run), kernel,
                                   expected.size(), cl::NullRange, expected));
  }
  return measurements;
}
