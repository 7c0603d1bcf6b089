// Launches with every kind of argument, for cltour-trace --capture. It prints the start of each
// result. The kernel needs the header include/scale.h, which defines SCALE.
#include <iostream>
#include <numeric>

#include "cltour/devices.hpp"

constexpr const char* source = R"(#include "scale.h"
typedef struct { char tag; float weight; } Record;
kernel void blend(global float* out, global const float* in, Record record, local int* spare,
                read_only image2d_t image, sampler_t sampler, global const float3* points) {
  const int i = get_global_id(0) - get_global_offset(0);
  out[i] = SCALE * in[i] + record.weight + record.tag + EXTRA + points[1].y +
           read_imagef(image, sampler, (int2)(i, 9)).x;
})";

int main() {
  const cl::Context context(cltour::select_device());
  const cl::CommandQueue queue(context);
  const cl::Program program(context, source);
  program.build("-I include -D EXTRA=100");
  std::array<float, 64> data{};
  std::iota(data.begin(), data.end(), 0.0F);
  const cl::Buffer numbers(context, CL_MEM_COPY_HOST_PTR, sizeof data, data.data());
  const cl::Buffer points(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, sizeof data,
                          data.data());
  const cl::Image2D image(context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 8, 2, 0, data.data());
  const cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
  const struct {
    cl_char tag = -3;
    cl_float weight = 0.5F;
  } record;
  cl::Kernel kernel(program, "blend");
  kernel.setArg(0, numbers);
  kernel.setArg(1, numbers);
  kernel.setArg(2, record);
  kernel.setArg(3, cl::Local(32));
  kernel.setArg(4, image);
  kernel.setArg(5, sampler);
  kernel.setArg(6, points);
  const std::size_t items = 64, no_divisor = 7;  // The driver refuses this one.
  clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &items, &no_divisor, 0, nullptr, nullptr);
  for (int launch = 0; launch < 3; ++launch) {
    // The capture must not wait for the launch, which waits for this thread.
    cl::UserEvent gate(context);
    const std::vector<cl::Event> waits = {gate};
    queue.enqueueNDRangeKernel(kernel, 5, 64, 8, &waits);
    gate.setStatus(CL_COMPLETE);
    queue.enqueueReadBuffer(numbers, CL_TRUE, 0, sizeof data, data.data());
    std::cout << data[0] << ", " << data[1] << ", " << data[2] << '\n';
  }
}
