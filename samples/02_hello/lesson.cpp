// Lesson 2: a whole OpenCL program, with no helper. It adds two vectors.
#include "lesson.hpp"

#include <cmath>

// The first GPU, or else the first device of any kind.
cl::Device choose_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type :
       {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> devices;
      platform.getDevices(type, &devices);
      if (!devices.empty()) return devices.front();
    }
  }
  throw cl::Error(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
}

// `source` is the text of kernels/vector_add.cl, which holds the function that the device runs:
//  kernel void vector_add(global const float* a, global const float* b, global float* c, uint n) {
//    const size_t i = get_global_id(0);  // Which work-item is this?
//    if (i < n) c[i] = a[i] + b[i];
//  }
std::vector<float> add_vectors(const cl::Device& device, const std::string& source,
                               const std::vector<float>& a, const std::vector<float>& b) {
  // 1. A context owns everything that follows. A queue takes our commands to the device.
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);

  // 2. The driver compiles the source now, for this device. A kernel is one function of it.
  const cl::Program program(context, source);
  program.build();
  cl::Kernel kernel(program, "vector_add");

  // 3. A buffer is memory on the device. The flag says what kernels may do with it.
  const std::size_t bytes = a.size() * sizeof(float);
  const cl::Buffer device_a(context, CL_MEM_READ_ONLY, bytes);
  const cl::Buffer device_b(context, CL_MEM_READ_ONLY, bytes);
  const cl::Buffer device_c(context, CL_MEM_WRITE_ONLY, bytes);

  // 4. Copy the inputs over, from byte 0 of each buffer. CL_TRUE waits for the copy. The output
  // starts as NaN, so that an element which the kernel skips cannot look right.
  std::vector<float> c(a.size(), NAN);
  queue.enqueueWriteBuffer(device_a, CL_TRUE, 0, bytes, a.data());
  queue.enqueueWriteBuffer(device_b, CL_TRUE, 0, bytes, b.data());
  queue.enqueueWriteBuffer(device_c, CL_TRUE, 0, bytes, c.data());

  // 5. Set the arguments by position. cl_uint is the host's name for the kernel's uint.
  kernel.setArg(0, device_a);
  kernel.setArg(1, device_b);
  kernel.setArg(2, device_c);
  kernel.setArg(3, static_cast<cl_uint>(a.size()));

  // 6. Launch one work-item for each element. NullRange means that their ids start at 0.
  // The call returns at once, perhaps before any item has run.
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(a.size()));

  // 7. The queue runs its commands in order, so this copy starts when the kernel has finished.
  queue.enqueueReadBuffer(device_c, CL_TRUE, 0, bytes, c.data());
  return c;  // The destructors release all that we made.
}
