// What the four host exercises share. It has no mistakes, and you need not change it.
//
// The programs use OpenCL's C calls, since with those nothing is released or sized for you. To run
// one yourself, give it some numbers:
//
//   c++ -std=c++20 -g leak.cpp -lOpenCL -o leak && cltour-check -- ./leak 3 1 4 1 5
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Numbers = std::vector<cl_uint>;

// Ends the program if a call has failed.
inline void check(cl_int status, int line = __builtin_LINE()) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "the OpenCL call at line %d failed with error %d\n", line, status);
  std::exit(1);
}

// A device with its context, and a kernel that turns each of n numbers into another:
//   kernel void convert(global const uint* in, global uint* out, uint n)
// The grader chooses the device, and brings a kernel of its own.
struct Setup {
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_kernel kernel = nullptr;

  Setup() {
    const char* source = setting("EXERCISE_KERNEL", R"(
      kernel void convert(global const uint* in, global uint* out, uint n) {
        const size_t i = get_global_id(0);
        if (i < n) out[i] = in[i] * in[i];
      })");
    device = find_device(std::atoi(setting("EXERCISE_DEVICE", "0")));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    cl_int status = CL_SUCCESS;
    kernel = clCreateKernel(program, "convert", &status);  // It fails if any step before it did.
    if (status != CL_SUCCESS) {
      std::fprintf(stderr, "OpenCL could not be set up: error %d\n", status);
      std::exit(3);
    }
    clReleaseProgram(program);
  }
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() {
    clReleaseKernel(kernel);
    clReleaseContext(context);
  }

  // These two make objects that the caller must release.
  cl_command_queue make_queue() const {
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    return queue;
  }
  cl_mem make_buffer(size_t bytes) const {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    check(status);
    return buffer;
  }

  void set_arguments(cl_mem in, cl_mem out, size_t count) const {
    const auto n = static_cast<cl_uint>(count);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    check(clSetKernelArg(kernel, 2, sizeof n, &n));
  }

 private:
  static const char* setting(const char* name, const char* otherwise) {
    return std::getenv(name) ? std::getenv(name) : otherwise;
  }

  // By the number that cltour-devices shows.
  static cl_device_id find_device(cl_uint number) {
    constexpr cl_uint most = 64;
    cl_platform_id platforms[most];
    cl_uint platform_count = 0;
    clGetPlatformIDs(most, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < most; ++i) {
      cl_device_id devices[most];
      cl_uint count = 0;
      clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, most, devices, &count);
      if (number < count && number < most) return devices[number];
      number -= count;
    }
    return nullptr;
  }
};

inline Numbers numbers_from(int argc, char** argv) {
  Numbers numbers;
  for (int i = 1; i < argc; ++i) numbers.push_back(std::strtoul(argv[i], nullptr, 10));
  return numbers.empty() ? Numbers{3, 1, 4, 1, 5, 9, 2, 6} : numbers;
}

// The grader looks for this line. Anything else that you print, it shows you.
inline void print_results(const Numbers& results) {
  std::printf("results:");
  for (const cl_uint result : results) std::printf(" %u", result);
  std::printf("\n");
  std::fflush(stdout);
}
