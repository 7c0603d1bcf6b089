// Lesson 3: the shape of a launch. Each work-item writes down the ids that it was given.
#include "lesson.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Axis { cl_uint global_id, global_size, offset; cl_uint group_id, groups;
//     cl_uint local_id, local_size; };
// struct Item { cl_uint work_dim; cl_uint padding; std::array<Axis, 3> axes; };

// An NDRange holds one, two or three sizes, and cl::NullRange holds none.
//   offset: the id of the first work-item, or NullRange to start at 0
//   wanted: how many work-items we need
//   local:  how many make a work-group, or NullRange to let the driver choose
// Returns an Item for each work-item. For each dimension, that holds its global id, which is its
// place in the launch; the id of its group; and its local id, which is its place in that group.
std::vector<Item> record_ids(const cl::Context& context, const cl::CommandQueue& queue,
                             const cl::Program& program, const cl::NDRange& offset,
                             const cl::NDRange& wanted, const cl::NDRange& local) {
  // A launch is made of whole groups, so round each size up to a multiple of the local size.
  // The items that this adds are padding. get() gives the sizes as an array.
  cl::NDRange global = wanted;
  for (std::size_t d = 0; d < local.dimensions(); ++d) {
    const std::size_t groups = (wanted.get()[d] + local.get()[d] - 1) / local.get()[d];
    global.get()[d] = groups * local.get()[d];
  }

  // A cl_uint4 is four numbers, s[0] to s[3], in one argument. The kernel needs them to tell which
  // items are padding, since OpenCL tells it only the rounded size.
  std::size_t count = 1;
  cl_uint4 wanted_size = {{1, 1, 1, 1}};
  for (std::size_t d = 0; d < global.dimensions(); ++d) {
    count *= global.get()[d];
    wanted_size.s[d] = static_cast<cl_uint>(wanted.get()[d]);
  }

  // A new buffer may hold anything. Fill it with zeros, so that a missing record shows.
  const std::size_t bytes = count * sizeof(Item);
  const cl::Buffer records(context, CL_MEM_WRITE_ONLY, bytes);
  queue.enqueueFillBuffer(records, cl_uint{0}, 0, bytes);

  // kernel void record(global Item* items, uint4 wanted)
  cl::Kernel kernel(program, "record");
  kernel.setArg(0, records);
  kernel.setArg(1, wanted_size);
  queue.enqueueNDRangeKernel(kernel, offset, global, local);

  std::vector<Item> items(count);
  queue.enqueueReadBuffer(records, CL_TRUE, 0, bytes, items.data());
  return items;
}
