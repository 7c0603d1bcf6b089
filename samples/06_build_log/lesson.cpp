// Lesson 6: kernels are compiled while the program runs, so their errors come then too.
#include "lesson.hpp"

#include <cmath>

#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct BuildResult { cl::Program program; bool succeeded; std::string log; };

// The driver never sees a file, only the text in `source`. `options` is its compiler's command
// line, such as "-D TILE=16 -Werror".
BuildResult build_with_log(const cl::Context& context, const cl::Device& device,
                           const std::string& source, const std::string& options) {
  // This only stores the text. Any text will do, so nothing can go wrong yet.
  const cl::Program program(context, source);

  bool succeeded = true;
  try {
    program.build(options.c_str());
  } catch (const cl::Error& error) {
    // This code says that the source is at fault, and no more. Any other is a different problem.
    if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
    succeeded = false;
  }

  // The reason is in the log, of which each device has its own. Fetch it after a success too,
  // since that is where the warnings are.
  const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
  return {.program = program, .succeeded = succeeded, .log = log};
}

// To compile is not to be right, so run the kernel that built cleanly. Nothing here is new.
std::vector<float> run_square(const cl::Context& context, const cl::Device& device,
                              const cl::Program& program, std::vector<float> in) {
  std::vector<float> out(in.size(), NAN);
  const std::size_t bytes = in.size() * sizeof(float);
  const cl::Buffer device_in(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, in.data());
  const cl::Buffer device_out(context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, bytes, out.data());

  // kernel void square(global const float* in, global float* out)
  cl::Kernel kernel = cltour::make_kernel(program, "square");
  cltour::set_args(kernel, device_in, device_out);
  const cl::CommandQueue queue(context, device);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, in.size());
  queue.enqueueReadBuffer(device_out, CL_TRUE, 0, bytes, out.data());
  return out;
}
