// Launches each kernel of a file, and prints a hash of what it leaves in its output:
//   every_kernel FILE [OPTIONS [LAUNCHES [BINARY]]]
// A kernel takes (global const float* in, global float* out, int n). Both buffers have n floats,
// and the last group of 64 is not full. BINARY is a cache: it is loaded if it exists, and else
// saved.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/files.hpp"

constexpr cl_int n = 100'037;
constexpr std::size_t group = 64;

cl::Program build(const cl::Context& context, const std::vector<std::string>& arguments) {
  const std::string options = arguments.size() > 1 ? arguments[1] : "";
  const std::string cache = arguments.size() > 3 ? arguments[3] : "";
  if (std::filesystem::exists(cache)) {
    const std::string bytes = cltour::read_bytes(cache, 64);
    cl::Program program(context, context.getInfo<CL_CONTEXT_DEVICES>(),
                        {{bytes.begin(), bytes.end()}});
    program.build();
    return program;
  }
  cl::Program program(context, cltour::read_bytes(arguments[0], 1));
  program.build(options.c_str());
  if (!cache.empty()) {
    const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>()[0];
    std::ofstream(cache, std::ios::binary) << std::string(binary.begin(), binary.end());
  }
  return program;
}

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  const cl::Context context(cltour::select_device());
  const cl::CommandQueue queue(context);
  std::vector<cl::Kernel> kernels;
  build(context, {argv + 1, argv + argc}).createKernels(&kernels);

  std::vector<float> data(n);
  for (cl::Kernel& kernel : kernels) {
    for (int i = 0; i < n; ++i) data[i] = static_cast<float>(i * 37 % 101 - 20) / 16;
    const cl::Buffer in(context, CL_MEM_COPY_HOST_PTR, n * sizeof(float), data.data());
    const cl::Buffer out(context, CL_MEM_COPY_HOST_PTR, n * sizeof(float), data.data());
    kernel.setArg(0, in);
    kernel.setArg(1, out);
    kernel.setArg(2, n);
    for (int launch = 0; launch < (argc > 3 ? std::stoi(argv[3]) : 1); ++launch)
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, (n / group + 1) * group, group);
    std::string bytes(n * sizeof(float), ' ');
    queue.enqueueReadBuffer(out, CL_TRUE, 0, bytes.size(), bytes.data());
    std::cout << kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() << ' '
              << kernel.getInfo<CL_KERNEL_NUM_ARGS>() << ' ' << std::hash<std::string>()(bytes)
              << '\n'
              << std::flush;
  }
} catch (const cl::BuildError& error) {
  std::cerr << error.getBuildLog()[0].second;
  return 3;
}
