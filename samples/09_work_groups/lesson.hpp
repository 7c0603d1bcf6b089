#pragma once

#include <CL/opencl.hpp>

#include <vector>

/// One launch: it turns `count` numbers into one sum for each group.
struct Pass {
  std::size_t count = 0, groups = 0;
  cl::Buffer sums;
  cl::Event launch;
};

struct Sum {
  cl_uint total = 0;
  std::vector<Pass> passes;
};

Pass sum_each_group(const cl::Context& context, const cl::CommandQueue& queue, cl::Kernel& kernel,
                    const cl::Buffer& numbers, std::size_t count, std::size_t group_size);

Sum sum_all(const cl::Context& context, const cl::CommandQueue& queue, const cl::Program& program,
            std::vector<cl_uint> numbers, std::size_t group_size);
