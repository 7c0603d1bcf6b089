#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <vector>

// The twins of the two structs in kernels/ndrange.cl.
struct Axis {
  cl_uint global_id, global_size, offset;
  cl_uint group_id, groups;
  cl_uint local_id, local_size;

  bool operator==(const Axis&) const = default;
};

struct Item {
  cl_uint work_dim;
  cl_uint padding;
  std::array<Axis, 3> axes;
};

std::vector<Item> record_ids(const cl::Context& context, const cl::CommandQueue& queue,
                             const cl::Program& program, const cl::NDRange& offset,
                             const cl::NDRange& wanted, const cl::NDRange& local);
