// Lesson 2: a whole OpenCL program. It adds two vectors.
#include "support/flow_picture.hpp"
#include "support/sample.hpp"

int main(int argc, char** argv) try {
  cltour::CommonOptions options;
  std::size_t n = 1000;
  cltour::CommandLine command_line("cltour-hello", "Adds two vectors on an OpenCL device.",
                                   {"cltour-hello", "cltour-hello --size 1000000 --device cpu"});
  command_line.common(options, cltour::Draws::picture);
  command_line.count("--size", n, "Elements in each vector");
  command_line.parse(argc, argv);

  // 1. A device; a context, which owns everything else; a queue, which takes commands.
  const cl::Device device = cltour::select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  cltour::say_device(device);
  cltour::check_vectors_fit(3, n, device);

  // 2. The kernel is compiled now, for this device.
  const cl::Program program = cltour::build_program(context, options.kernel("vector_add.cl"));
  cl::Kernel kernel = cltour::make_kernel(program, "vector_add");

  // 3. Buffers are the device's memory. Their sizes are in bytes.
  std::vector<float> a = cltour::random_floats(n, 1);
  std::vector<float> b = cltour::random_floats(n, 2);
  std::vector<float> c = cltour::poisoned(n);  // NaN, so that a skipped element shows.
  const std::size_t bytes = n * sizeof(float);
  const cl::Buffer device_a(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, a.data());
  const cl::Buffer device_b(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, b.data());
  const cl::Buffer device_c(context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, bytes, c.data());

  // 4. Launch n work-items. The call returns at once, perhaps before any has run.
  kernel.setArg(0, device_a);
  kernel.setArg(1, device_b);
  kernel.setArg(2, device_c);
  kernel.setArg(3, static_cast<cl_uint>(n));
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(n));

  // 5. The queue runs its commands in order, and CL_TRUE waits for this one.
  queue.enqueueReadBuffer(device_c, CL_TRUE, 0, bytes, c.data());

  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) {
    expected[i] = a[i] + b[i];
    if (i < 3) cltour::say("  c[{}] = {:6.3f} + {:6.3f} = {:6.3f}", i, a[i], b[i], c[i]);
  }
  cltour::draw_flow({{"host", fmt::format("a, b: {} floats each", n), ""},
                     {"device", "buffers a, b", "copy"},
                     {"device", "buffer c", fmt::format("{} work-items", n)},
                     {"host", fmt::format("c[0] = {:.3f}", c[0]), "read"}},
                    options.svg);
  return cltour::conclude(device, cltour::compare(c, expected, 1), {{"size", n}});
} catch (...) {
  return cltour::report_failure();
}
