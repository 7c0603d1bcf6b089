// Lesson 9: the items of one work-group share local memory, and can wait for each other.
#include "lesson.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Pass { std::size_t count, groups; cl::Buffer sums; cl::Event launch; };

// One launch. Each item adds two numbers, and puts the result in its group's array `shared`. The
// group then folds that array in half until one sum is left, calling barrier() before each round to
// wait for all its items. The Pass that we return holds the buffer of the groups' sums.
Pass sum_each_group(const cl::Context& context, const cl::CommandQueue& queue, cl::Kernel& kernel,
                    const cl::Buffer& numbers, std::size_t count, std::size_t group_size) {
  const std::size_t groups = (count + 2 * group_size - 1) / (2 * group_size);
  const cl::Buffer sums(context, CL_MEM_READ_WRITE, groups * sizeof(cl_uint));
  // Whole numbers have no NaN, so a sum that is never written shows as this absurd one.
  queue.enqueueFillBuffer(sums, cl_uint{0x7FC0DEAD}, 0, groups * sizeof(cl_uint));

  // kernel void sum(global const uint* numbers, uint count, local uint* shared, global uint* sums)
  kernel.setArg(0, numbers);
  kernel.setArg(1, static_cast<cl_uint>(count));
  // For local memory, the host gives only a size in bytes. Each group gets that much of its own.
  kernel.setArg(2, cl::Local(group_size * sizeof(cl_uint)));
  kernel.setArg(3, sums);

  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size, nullptr,
                             &launch);
  return {.count = count, .groups = groups, .sums = sums, .launch = launch};
}

// struct Sum { cl_uint total; std::vector<Pass> passes; };

// Nothing inside a kernel can wait for another group. The end of the launch does, so each launch
// adds up the sums of the one before, until one number is left.
Sum sum_all(const cl::Context& context, const cl::CommandQueue& queue, const cl::Program& program,
            std::vector<cl_uint> numbers, std::size_t group_size) {
  cl::Kernel kernel(program, "sum");
  std::size_t count = numbers.size();
  cl::Buffer input(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, count * sizeof(cl_uint),
                   numbers.data());

  Sum sum;
  do {
    const Pass pass = sum_each_group(context, queue, kernel, input, count, group_size);
    sum.passes.push_back(pass);
    input = pass.sums;  // The sums stay on the device.
    count = pass.groups;
  } while (count > 1);

  queue.enqueueReadBuffer(input, CL_TRUE, 0, sizeof(cl_uint), &sum.total);
  return sum;
}
