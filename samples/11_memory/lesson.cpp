// Lesson 11: a transpose moves the same bytes as a copy. Three kernels try to be as fast as one.
#include "lesson.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "cltour/devices.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"

// These two helpers follow below.
static cl::Kernel build_to_fit(const cl::CommandQueue& queue, const std::string& file,
                               const std::string& name, cl::NDRange& group);
static double median_ms(const std::function<void(cl::Event*)>& enqueue);

double transpose(const cl::CommandQueue& queue, const std::string& file, const std::string& name,
                 const std::vector<float>& matrix, std::size_t side, std::vector<float>& result) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t bytes = side * side * sizeof(float);
  const cl::Buffer in(context, CL_MEM_READ_ONLY, bytes), out(context, CL_MEM_WRITE_ONLY, bytes);
  queue.enqueueWriteBuffer(in, CL_TRUE, 0, bytes, matrix.data());
  queue.enqueueFillBuffer(out, cl_float{NAN}, 0, bytes);  // So that a missed element shows.

  cl::NDRange group;
  cl::Kernel kernel = build_to_fit(queue, file, name, group);
  cltour::set_args(kernel, in, out, static_cast<cl_uint>(side));

  // `naive` has an item for each element. The others have a group for each tile.
  const std::size_t tile = group[0], tiles = (side + tile - 1) / tile;
  const cl::NDRange items(tiles * tile, tiles * (name == "naive" ? tile : group[1]));
  const double ms = median_ms([&](cl::Event* event) {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group, nullptr, event);
  });

  result.resize(side * side);
  queue.enqueueReadBuffer(out, CL_TRUE, 0, bytes, result.data());
  return ms;
}

// The yardstick. No transpose can be much faster than this.
double copy_ms(const cl::CommandQueue& queue, std::size_t count) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t bytes = count * sizeof(float);
  const cl::Buffer in(context, CL_MEM_READ_WRITE, bytes), out(context, CL_MEM_READ_WRITE, bytes);
  queue.enqueueFillBuffer(in, cl_float{1}, 0, bytes);
  return median_ms(
      [&](cl::Event* event) { queue.enqueueCopyBuffer(in, out, 0, 0, bytes, nullptr, event); });
}

// The group's shape is compiled into the kernel, whose limits are known only afterwards. So we
// build again, with half the items, until the group and its tile fit the device.
static cl::Kernel build_to_fit(const cl::CommandQueue& queue, const std::string& file,
                               const std::string& name, cl::NDRange& group) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  for (std::size_t items = 256;; items /= 2) {
    const std::size_t tile = std::min<std::size_t>(64, items), rows = items / tile;
    const std::string shape =
        "-D TILE=" + std::to_string(tile) + " -D ROWS=" + std::to_string(rows);
    const cl::Program program =
        cltour::build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), file, shape);
    cl::Kernel kernel = cltour::make_kernel(program, name);
    group = cltour::fitting_group(kernel, device, cl::NDRange(tile, rows));
    const bool tile_fits = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) <=
                           device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    if (items == 1 || (group[0] * group[1] == items && tile_fits)) return kernel;
  }
}

// The median of five timings, after one that warms up.
static double median_ms(const std::function<void(cl::Event*)>& enqueue) {
  std::vector<double> times;
  for (int run = 0; run <= 5; ++run) {
    const cltour::Timer timer;
    cl::Event event;
    enqueue(&event);
    times.push_back(timer.ms(event, event));
  }
  std::sort(times.begin() + 1, times.end());
  return times[3];
}
