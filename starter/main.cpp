// Runs kernel.cl, times it, and checks its result.
#define CL_HPP_ENABLE_EXCEPTIONS 1
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <regex>
#include <stdexcept>
#include <string>
#include <vector>

namespace fs = std::filesystem;

std::string error_name(cl_int code) {
  // clang-format off
#define NAME(known) if (code == CL_##known) return "CL_" #known;
  NAME(DEVICE_NOT_FOUND) NAME(DEVICE_NOT_AVAILABLE) NAME(COMPILER_NOT_AVAILABLE)
  NAME(MEM_OBJECT_ALLOCATION_FAILURE) NAME(OUT_OF_RESOURCES) NAME(OUT_OF_HOST_MEMORY)
  NAME(PROFILING_INFO_NOT_AVAILABLE) NAME(MEM_COPY_OVERLAP) NAME(IMAGE_FORMAT_MISMATCH)
  NAME(IMAGE_FORMAT_NOT_SUPPORTED) NAME(BUILD_PROGRAM_FAILURE) NAME(MAP_FAILURE)
  NAME(MISALIGNED_SUB_BUFFER_OFFSET) NAME(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
  NAME(COMPILE_PROGRAM_FAILURE) NAME(LINKER_NOT_AVAILABLE) NAME(LINK_PROGRAM_FAILURE)
  NAME(DEVICE_PARTITION_FAILED) NAME(KERNEL_ARG_INFO_NOT_AVAILABLE) NAME(PLATFORM_NOT_FOUND_KHR)
  NAME(INVALID_VALUE) NAME(INVALID_DEVICE_TYPE) NAME(INVALID_PLATFORM) NAME(INVALID_DEVICE)
  NAME(INVALID_CONTEXT) NAME(INVALID_QUEUE_PROPERTIES) NAME(INVALID_COMMAND_QUEUE)
  NAME(INVALID_HOST_PTR) NAME(INVALID_MEM_OBJECT) NAME(INVALID_IMAGE_FORMAT_DESCRIPTOR)
  NAME(INVALID_IMAGE_SIZE) NAME(INVALID_SAMPLER) NAME(INVALID_BINARY) NAME(INVALID_BUILD_OPTIONS)
  NAME(INVALID_PROGRAM) NAME(INVALID_PROGRAM_EXECUTABLE) NAME(INVALID_KERNEL_NAME)
  NAME(INVALID_KERNEL_DEFINITION) NAME(INVALID_KERNEL) NAME(INVALID_ARG_INDEX)
  NAME(INVALID_ARG_VALUE) NAME(INVALID_ARG_SIZE) NAME(INVALID_KERNEL_ARGS)
  NAME(INVALID_WORK_DIMENSION) NAME(INVALID_WORK_GROUP_SIZE) NAME(INVALID_WORK_ITEM_SIZE)
  NAME(INVALID_GLOBAL_OFFSET) NAME(INVALID_EVENT_WAIT_LIST) NAME(INVALID_EVENT)
  NAME(INVALID_OPERATION) NAME(INVALID_GL_OBJECT) NAME(INVALID_BUFFER_SIZE) NAME(INVALID_MIP_LEVEL)
  NAME(INVALID_GLOBAL_WORK_SIZE) NAME(INVALID_PROPERTY) NAME(INVALID_IMAGE_DESCRIPTOR)
  NAME(INVALID_COMPILER_OPTIONS) NAME(INVALID_LINKER_OPTIONS) NAME(INVALID_DEVICE_PARTITION_COUNT)
  return "a code of a vendor or of a later OpenCL";
  // clang-format on
}

// Of the devices whose name contains `wanted`: the first GPU, or else the first.
cl::Device pick_device(const std::string& wanted) {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0)
    cl::Platform::get(&platforms);

  cl::Device first;
  std::string names;
  for (const cl::Platform& platform : platforms) {
    if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      const bool is_cpu = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU;
      const std::string name = device.getInfo<CL_DEVICE_NAME>() + (is_cpu ? " (cpu)" : " (gpu)");
      names += "\n  " + name;
      if (name.find(wanted) == std::string::npos) continue;
      if (!is_cpu) return device;
      if (!first()) first = device;
    }
  }
  if (names.empty())
    throw std::runtime_error(
        "no device. Is a driver installed, and can it write its cache under HOME?");
  if (!first()) throw std::runtime_error("no device's name has '" + wanted + "' in it:" + names);
  return first;
}

cl::Program build(const cl::Context& context, const cl::Device& device) {
  std::ifstream file(KERNEL_FILE);
  if (!file) throw std::runtime_error("cannot read " KERNEL_FILE);
  std::string source(std::istreambuf_iterator<char>(file), {});
  // A driver's cache may go by this text alone, and miss an edit to a header. So make the text new.
  if (source.find("include") != std::string::npos)
    source += "\n// " + std::to_string(std::random_device()());
  cl::Program program(context, source);

  // -I says where the headers are. It cannot name a folder with a space on PoCL, so we go there.
  const fs::path previous_folder = fs::current_path();
  std::error_code shows_in_log;
  fs::current_path(fs::path(KERNEL_FILE).parent_path(), shows_in_log);
  const cl_int status = clBuildProgram(program(), 0, nullptr, "-I .", nullptr, nullptr);
  fs::current_path(previous_folder);

  // The log holds warnings too, so print it whether or not the build succeeds.
  const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
  // The driver saw only text, so it makes up a name for the file. Put the real one in its place.
  const std::regex made_up(R"((?:(?:/[^:\n]*/tempfile[^/:]*|input)\.cl|<kernel>|<source>)(:\d+:))");
  if (log.find_first_not_of(" \n") != std::string::npos)
    std::cerr << "Build log:\n" << std::regex_replace(log, made_up, KERNEL_FILE "$1") << '\n';
  if (status != CL_SUCCESS) throw std::runtime_error("the kernel does not compile");
  return program;
}

int main(int argc, char** argv) try {
  const cl::Device device = pick_device(argc > 1 ? argv[1] : "");
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  std::cout << "Device: " << device.getInfo<CL_DEVICE_NAME>() << '\n';

  constexpr cl_uint n = 1'000'000;
  constexpr float factor = 2.5F;
  std::vector<float> x(n), y(n), result(n, NAN);  // NaN, so that a skipped element shows.
  for (cl_uint i = 0; i < n; ++i) {
    x[i] = std::sin(static_cast<float>(i));
    y[i] = std::cos(static_cast<float>(i));
  }
  constexpr std::size_t bytes = n * sizeof(float);
  const cl::Buffer device_x(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, x.data());
  const cl::Buffer device_y(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, y.data());
  const cl::Buffer device_result(context, CL_MEM_COPY_HOST_PTR, bytes, result.data());

  cl::Kernel kernel(build(context, device), "saxpy");
  kernel.setArg(0, factor);
  kernel.setArg(1, device_x);
  kernel.setArg(2, device_y);
  kernel.setArg(3, device_result);
  kernel.setArg(4, n);
  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(n), cl::NullRange, nullptr,
                             &launch);
  queue.enqueueReadBuffer(device_result, CL_TRUE, 0, bytes, result.data());

  const cl_ulong ns = launch.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                      launch.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  if (ns > 1) {
    std::cout << "Kernel time: " << static_cast<double>(ns) / 1e6 << " ms\n";
  } else {
    std::cout << "Kernel time: unknown, since this driver gives only dummy timestamps\n";
  }
  for (cl_uint i = 0; i < n; ++i) {
    const float expected = factor * x[i] + y[i];
    if (std::abs(result[i] - expected) <= 1e-6F) continue;  // Written so that NaN fails.
    std::cout << "WRONG: element " << i << " should be " << expected << " and is " << result[i]
              << '\n';
    return 1;
  }
  std::cout << "Verified: all " << n << " elements match the host's\n";
  return 0;
} catch (const cl::Error& error) {
  std::cerr << "error: " << error.what() << " failed with " << error_name(error.err()) << " ("
            << error.err() << ")\n";
  return 3;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
