// Loads the layer as the newest Khronos loader does, over a driver whose clFlush always fails.
#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <cstdlib>

int main() {
  using Init = cl_int (*)(cl_uint, const cl_icd_dispatch*, cl_uint*, const cl_icd_dispatch**,
                          const cl_ulong*);
  void* layer = dlopen(std::getenv("OPENCL_LAYERS"), RTLD_NOW);
  const auto init = reinterpret_cast<Init>(dlsym(layer, "clInitLayerWithProperties"));
  const auto deinit = reinterpret_cast<cl_int (*)()>(dlsym(layer, "clDeinitLayer"));
  if (!init || !deinit) return 10;

  cl_icd_dispatch driver{};
  driver.clFlush = [](cl_command_queue) { return CL_OUT_OF_HOST_MEMORY; };
  const cl_icd_dispatch* table = nullptr;
  cl_uint entries = 0;
  if (init(sizeof driver / sizeof(void*), &driver, &entries, &table, nullptr) != CL_SUCCESS)
    return 11;
  return table->clFlush(nullptr) == CL_OUT_OF_HOST_MEMORY ? deinit() : 12;
}
