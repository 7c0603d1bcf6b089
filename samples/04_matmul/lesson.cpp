// Lesson 4: a matrix multiply, with one work-item for each element of the result.
#include "lesson.hpp"

namespace {

std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

// A new buffer that holds a copy of the values.
cl::Buffer upload(const cl::Context& context, const cl::CommandQueue& queue, cl_mem_flags access,
                  const std::vector<float>& values) {
  const std::size_t bytes = values.size() * sizeof(float);
  cl::Buffer buffer(context, access, bytes);
  queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, values.data());
  return buffer;
}

}  // namespace

// C = A B, where A has m rows and k columns, B has k rows and n columns, and so C is m by n.
// A buffer has no rows, so each matrix is one flat vector, row after row.
cl::Event multiply(const cl::Context& context, const cl::CommandQueue& queue,
                   const cl::Program& program, const std::vector<float>& a,
                   const std::vector<float>& b, std::vector<float>& c, std::size_t m, std::size_t k,
                   std::size_t n, std::size_t group_columns, std::size_t group_rows) {
  // C goes over too: the caller has filled it with NaN, so that a skipped element shows.
  const cl::Buffer device_a = upload(context, queue, CL_MEM_READ_ONLY, a);
  const cl::Buffer device_b = upload(context, queue, CL_MEM_READ_ONLY, b);
  const cl::Buffer device_c = upload(context, queue, CL_MEM_WRITE_ONLY, c);

  // kernel void matmul(global const float* a, global const float* b, global float* c,
  //                    uint m, uint k, uint n)
  cl::Kernel kernel(program, "matmul");
  kernel.setArg(0, device_a);
  kernel.setArg(1, device_b);
  kernel.setArg(2, device_c);
  kernel.setArg(3, static_cast<cl_uint>(m));
  kernel.setArg(4, static_cast<cl_uint>(k));
  kernel.setArg(5, static_cast<cl_uint>(n));

  // Dimension 0 counts C's columns, so n comes first. Both are rounded up to whole groups, and
  // the kernel turns away the items that lie outside C.
  const cl::NDRange local(group_columns, group_rows);
  const cl::NDRange global(round_up(n, group_columns), round_up(m, group_rows));

  // The last argument receives an event: a handle on this command, which lesson 5 uses to time it.
  // The one before it could list events to wait for, which is lesson 7's subject.
  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &launch);

  queue.enqueueReadBuffer(device_c, CL_TRUE, 0, c.size() * sizeof(float), c.data());
  return launch;
}
