// What checking inside kernels costs. It prints the time from the first launch to the end of the
// last:
//   hundred_launches stencil|reduction|multiply [SIDE]
#include <chrono>
#include <iostream>

#include "cltour/devices.hpp"

constexpr const char* source = R"(
kernel void stencil(global const float* in, global float* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[i] = in[i] + 0.2f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i]);
}

kernel void reduction(global const float* in, global float* out, int n) {
  local float part[256];
  const int me = get_local_id(0);
  part[me] = in[get_global_id(0)];
  for (int stride = 128; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < stride) part[me] += part[me + stride];
  }
  if (me == 0) out[get_group_id(0)] = part[0];
}

kernel void multiply(global const float* in, global float* out, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[row * n + k] * in[k * n + column];
  out[row * n + column] = sum;
})";

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::string name = argv[1];
  const std::size_t n = argc > 2 ? std::stoul(argv[2]) : name == "multiply" ? 400 : 2048;
  const cl::Context context(cltour::select_device(""));
  const cl::CommandQueue queue(context);
  std::vector<float> data(n * n, 1);
  std::array<cl::Buffer, 2> buffers;
  for (cl::Buffer& buffer : buffers)
    buffer = cl::Buffer(context, CL_MEM_COPY_HOST_PTR, data.size() * sizeof(float), data.data());
  const cl::Program program(context, source);
  program.build();
  cl::Kernel kernel(program, name.c_str());
  kernel.setArg(2, static_cast<cl_int>(n));

  const bool is_line = name == "reduction";
  const auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < 100; ++launch) {
    kernel.setArg(0, buffers[0]);
    kernel.setArg(1, buffers[1]);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                               is_line ? cl::NDRange(n * n) : cl::NDRange(n, n),
                               is_line ? cl::NDRange(256) : cl::NDRange(16, 16));
    if (name == "stencil") std::swap(buffers[0], buffers[1]);
  }
  queue.finish();
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << " s\n";
}
