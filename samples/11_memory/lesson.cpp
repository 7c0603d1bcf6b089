// Lesson 11: count a kernel's bytes and operations, and compare them with what the device can do.
#include "lesson.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// A device moves bytes and computes at the same time, so the slower of the two sets the limit.
double shortest_ms(const Launch& launch, const Roofs& roofs) {
  return std::max(launch.bytes / roofs.gb_s, launch.operations / roofs.gflops) / 1e6;
}

// The median of a few timings. A short kernel is launched many times in a row, so that waking the
// device counts for little. The host's clock is then enough, and it works on every driver.
double time_ms(const cl::CommandQueue& queue, const Launch& launch) {
  const auto ms_each = [&](int launches) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i)
      queue.enqueueNDRangeKernel(launch.kernel, cl::NullRange, launch.global, launch.local);
    queue.finish();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    return took.count() / launches;
  };
  ms_each(1);  // The first launch may compile.
  std::vector<double> times = {ms_each(1)};
  const int launches = static_cast<int>(std::clamp(4 / times[0], 1.0, 30.0));
  while (times.size() < (times[0] < 10 ? 7 : 3)) times.push_back(ms_each(launches));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Matrices upload(const cl::Context& context, std::size_t side, std::vector<float> values) {
  const std::size_t bytes = side * side * sizeof(float);
  return {.side = side,
          .in = cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, values.data()),
          .out = cl::Buffer(context, CL_MEM_WRITE_ONLY, bytes)};
}

void poison(const cl::CommandQueue& queue, const Matrices& matrices) {
  queue.enqueueFillBuffer(matrices.out, cl_float{NAN}, 0, matrices.out.getInfo<CL_MEM_SIZE>());
}

std::vector<float> download(const cl::CommandQueue& queue, const Matrices& matrices,
                            std::size_t count) {
  std::vector<float> values(count);
  queue.enqueueReadBuffer(matrices.out, CL_TRUE, 0, count * sizeof(float), values.data());
  return values;
}

// A group has a limit on each dimension, on its items in all, and on its local memory.
static bool fits(const cl::Context& context, const cl::Kernel& kernel, const cl::NDRange& group) {
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  const cl::NDRange allowed = cltour::fitting_group(kernel, device, group);
  return allowed[0] == group[0] && allowed[1] == group[1] &&
         kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) <=
             device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
}

// The first roof. Each float is read once and written once, and both count.
Launch copy(const cl::Context& context, const std::string& file, const Matrices& matrices) {
  const std::size_t count = matrices.side * matrices.side;
  cl::Kernel kernel = cltour::make_kernel(cltour::build_program(context, file), "copy");
  cltour::set_args(kernel, matrices.in, matrices.out, static_cast<cl_uint>(count));
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  const std::size_t group = cltour::fitting_group(kernel, device, 256)[0];
  const std::size_t items = (count / 4 + group - 1) / group * group;
  return {kernel, items, group, 2.0 * sizeof(float) * static_cast<double>(count)};
}

constexpr int chains = 12, steps = 512;
constexpr float factor = 1 + 1.0F / 512;

// How many floats one instruction takes: up to 16 on a CPU, and 1 on most GPUs.
static cl_uint vector_width(const cl::Context& context) {
  return context.getInfo<CL_CONTEXT_DEVICES>()[0].getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
}

cl::Program build_multiply_adds(const cl::Context& context, const std::string& file) {
  const cl_uint width = vector_width(context);
  const std::string vector = width == 1 ? "float" : "float" + std::to_string(width);
  return cltour::build_program(context, file,
                               "-D VECTOR=" + vector + " -D CHAINS=" + std::to_string(chains) +
                                   " -D STEPS=" + std::to_string(steps));
}

// The second roof. A multiply-add counts as two operations.
Launch multiply_adds(const cl::Program& program, const Matrices& matrices) {
  const std::size_t count = multiply_adds_count(matrices.side);
  cl::Kernel kernel = cltour::make_kernel(program, "multiply_adds");
  cltour::set_args(kernel, matrices.in, matrices.out, factor);
  const std::size_t items = count / vector_width(program.getInfo<CL_PROGRAM_CONTEXT>());
  const auto floats = static_cast<double>(count);
  return {kernel, items, cl::NullRange, 2 * sizeof(float) * floats, 2 * chains * steps * floats};
}

std::size_t multiply_adds_count(std::size_t side) {
  return std::max<std::size_t>(std::bit_floor(side * side / 64), 16);
}

// The steps make a geometric series, so the host need not take them one by one.
float after_multiply_adds(float x) {
  const double growth = std::pow(double{factor}, steps), mean_start = x + (chains - 1) / 2.0;
  return static_cast<float>(chains * (mean_start * growth + (growth - 1) / (factor - 1.0)));
}

// A transpose moves the same bytes as a copy. The group's shape is compiled into the kernel, whose
// limit is known only afterwards, so we build again with half the items until it fits.
Launch transpose(const cl::Context& context, const std::string& file, const std::string& name,
                 const Matrices& matrices) {
  for (std::size_t items = 256;; items /= 2) {
    const std::size_t tile = std::min<std::size_t>(64, items), rows = items / tile;
    const std::string shape =
        "-D TILE=" + std::to_string(tile) + " -D ROWS=" + std::to_string(rows);
    cl::Kernel kernel = cltour::make_kernel(cltour::build_program(context, file, shape), name);
    if (items > 1 && !fits(context, kernel, cl::NDRange(tile, rows))) continue;

    const std::size_t side = matrices.side, tiles = (side + tile - 1) / tile;
    cltour::set_args(kernel, matrices.in, matrices.out, static_cast<cl_uint>(side));
    return {kernel, cl::NDRange(tiles * tile, tiles * rows), cl::NDRange(tile, rows),
            2.0 * sizeof(float) * static_cast<double>(side * side)};
  }
}

// Matrices that fit in the cache would measure the cache. So the side doubles until they are far
// larger, unless the device runs short of memory or is too slow for that.
std::size_t choose_side(const cl::CommandQueue& queue, const cl::Program& arithmetic) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const std::size_t enough = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU ? 8192 : 4096;
  const cl_ulong room = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / 2 / sizeof(float);
  std::size_t side = 32;
  for (; side < enough && 4 * side * side <= room; side *= 2) {
    const Matrices zeros = upload(context, side, std::vector<float>(side * side));
    if (time_ms(queue, multiply_adds(arithmetic, zeros)) > 30) break;
  }
  return side;
}
