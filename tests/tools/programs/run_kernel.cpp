// Runs kernel `k` of the source on one group of four work-items, with a buffer of four ints:
//   run_kernel SOURCE
#include <CL/opencl.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const cl::Context context(cl::Device::getDefault());
  std::vector<cl_int> data(4);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, data.size() * sizeof(cl_int), data.data());
  const cl::Program program(context, argv[1]);
  program.build();
  cl::Kernel kernel(program, "k");
  kernel.setArg(0, buffer);
  const cl::CommandQueue queue(context);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 4, 4);
  queue.finish();
}
