// Opens and closes the loader as a plug-in host does:  opens_loader LOADER...
// With each in turn it starts a fill, and learns of its end from a callback alone.
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#define CALL(function, ...) \
  reinterpret_cast<decltype(&(function))>(dlsym(loader, #function))(__VA_ARGS__)

namespace {

void fill_with(void* loader) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  CALL(clGetPlatformIDs, 1, &platform, nullptr);
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = CALL(clCreateContext, nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, nullptr);
  cl_mem buffer = CALL(clCreateBuffer, context, CL_MEM_READ_WRITE, 64, nullptr, nullptr);

  // The gate makes sure that a tool last sees the fill unfinished.
  cl_event gate = CALL(clCreateUserEvent, context, nullptr), filled = nullptr;
  const char zero = 0;
  CALL(clEnqueueFillBuffer, queue, buffer, &zero, 1, 0, 64, 1, &gate, &filled);
  CALL(clFlush, queue);
  static std::atomic<bool> is_filled;
  is_filled = false;
  CALL(
      clSetEventCallback, filled, CL_COMPLETE, [](cl_event, cl_int, void*) { is_filled = true; },
      nullptr);
  CALL(clSetUserEventStatus, gate, CL_COMPLETE);
  while (!is_filled) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    void* loader = dlopen(argv[i], RTLD_NOW);
    if (!loader) return 2;
    fill_with(loader);
    dlclose(loader);
  }
  std::puts("closed");
}
