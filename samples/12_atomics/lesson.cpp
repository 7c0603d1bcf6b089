// Lesson 12: many items add to the same counters, and none of their updates may be lost.
#include "lesson.hpp"

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// Atomics on 32-bit whole numbers are in every OpenCL since 1.1. Sub-group and work-group functions
// came later, and a kernel is compiled as OpenCL C 1.2 unless we ask for more.
cl::Program build_with_newest_language(const cl::Context& context, const std::string& file) {
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  // In the kernels that work in groups, each item takes per_item numbers. lesson.hpp sets it.
  std::string options = "-D PER_ITEM=" + std::to_string(per_item);
  if (device.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 3.")) {
    options += " -cl-std=CL3.0";
  } else if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2.")) {
    options += " -cl-std=CL2.0";
  }
  return cltour::build_program(context, file, options);
}

// A kernel that needs an optional feature stands inside an #if. So the program itself can tell us
// what the device has.
bool has_kernel(const cl::Program& program, const std::string& name) {
  const std::string names = ';' + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ';';
  return names.find(';' + name + ';') != std::string::npos;
}

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Numbers { cl::Buffer buffer; std::size_t count; };
// struct Tally { cl::Kernel kernel; std::size_t global, local; cl::Buffer counters; };

// All these kernels take the same arguments. A histogram has many counters, and a sum has one.
Tally prepare(const cl::Program& program, const std::string& name, const Numbers& numbers,
              std::size_t numbers_an_item, std::size_t counters) {
  const cl::Context context = program.getInfo<CL_PROGRAM_CONTEXT>();
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  Tally tally{.kernel = cltour::make_kernel(program, name)};

  // An atomic both reads and writes, so the buffer must allow both.
  tally.counters = cl::Buffer(context, CL_MEM_READ_WRITE, counters * sizeof(cl_uint));
  cltour::set_args(tally.kernel, numbers.buffer, static_cast<cl_uint>(numbers.count),
                   tally.counters);

  tally.local = cltour::fitting_group(tally.kernel, device, 256)[0];
  const std::size_t numbers_a_group = tally.local * numbers_an_item;
  tally.global = (numbers.count + numbers_a_group - 1) / numbers_a_group * tally.local;
  return tally;
}

// The kernel adds to whatever the counters hold. It cannot clear them itself, since one group may
// have finished before another starts. So that is a command of its own, before every launch.
void enqueue(const cl::CommandQueue& queue, const Tally& tally) {
  queue.enqueueFillBuffer(tally.counters, cl_uint{0}, 0, tally.counters.getInfo<CL_MEM_SIZE>());
  queue.enqueueNDRangeKernel(tally.kernel, cl::NullRange, tally.global, tally.local);
}

std::vector<cl_uint> read_counters(const cl::CommandQueue& queue, const Tally& tally) {
  const std::size_t bytes = tally.counters.getInfo<CL_MEM_SIZE>();
  std::vector<cl_uint> counters(bytes / sizeof(cl_uint));
  queue.enqueueReadBuffer(tally.counters, CL_TRUE, 0, bytes, counters.data());
  return counters;
}
