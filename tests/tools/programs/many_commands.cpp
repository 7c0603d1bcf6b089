// Many tiny commands, to measure what checking costs:  many_commands COUNT PATTERN
//   in-order   one queue, and a clFinish every thousand
//   chain      out of order, each waiting for the last, and a clFinish every thousand
//   unordered  out of order, each on bytes of its own, and no clFinish until the end
#include <CL/opencl.hpp>

#include <string>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::size_t count = std::stoul(argv[1]);
  const std::string pattern = argv[2];
  const cl::Device device = cl::Device::getDefault();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device,
                               pattern == "in-order" ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, pattern == "unordered" ? count : 4);
  const cl::Program program(context, "kernel void k(global int* p) { ++*p; }");
  program.build();
  cl::Kernel kernel(program, "k");
  kernel.setArg(0, buffer);

  std::vector<cl::Event> last;
  for (std::size_t i = 0; i < count; ++i) {
    if (pattern == "unordered") {
      queue.enqueueFillBuffer(buffer, '\0', i, 1);
      continue;
    }
    cl::Event event;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, &last,
                               pattern == "chain" ? &event : nullptr);
    if (pattern == "chain") last = {event};
    if (i % 1000 == 999) queue.finish();
  }
  queue.finish();
}
