// Uses what OpenCL 3.1 adds: new queries, its kernel language, and a local argument of size 0.
// The kernel touches that argument if the program is given any argument of its own.
#include "cltour/devices.hpp"
#include "cltour/program.hpp"

constexpr const char* source = R"(
kernel void k(local int* none, global int* out, int touch) {
#if __OPENCL_C_VERSION__ == 310
  if (touch) none[0] = 1;
#endif
  *out = 1;
})";

int main(int argc, char** /*argv*/) {
  const cl::Device device = cltour::select_device();
  size_t size = 0;
  for (const cl_device_info query : {0x106A, 0x12BB})
    clGetDeviceInfo(device(), query, 0, nullptr, &size);

  const cl::Context context(device);
  const cl::Program program(context, source);
  program.build("-cl-std=CL3.1");
  cl::Kernel kernel(program, "k");
  const cl::Buffer out(context, CL_MEM_WRITE_ONLY, sizeof(cl_int));
  cltour::set_args(kernel, cl::Local(0), out, cl_int{argc > 1});
  const cl::CommandQueue queue(context, device);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  queue.finish();
}
