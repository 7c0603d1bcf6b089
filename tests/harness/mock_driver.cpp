// An OpenCL driver with one platform and no usable device. With MOCK_DRIVER_BROKEN set, asking for
// its devices fails.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info what, size_t size, void* value,
                     size_t* size_out) {
  const char* text = "Mock";
  if (what == CL_PLATFORM_EXTENSIONS) text = "cl_khr_icd";
  if (what == CL_PLATFORM_VERSION) text = "OpenCL 1.2 Mock";
  if (value && size <= std::strlen(text)) return CL_INVALID_VALUE;
  if (value) std::memcpy(value, text, std::strlen(text) + 1);
  if (size_out) *size_out = std::strlen(text) + 1;
  return CL_SUCCESS;
}

cl_int device_ids(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint /*room*/,
                  cl_device_id* /*devices*/, cl_uint* count) {
  if (count) *count = 0;
  return std::getenv("MOCK_DRIVER_BROKEN") ? CL_OUT_OF_HOST_MEMORY : CL_DEVICE_NOT_FOUND;
}

cl_int platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  static cl_icd_dispatch table{.clGetPlatformInfo = platform_info, .clGetDeviceIDs = device_ids};
  static cl_icd_dispatch* platform = &table;
  if (platforms && room > 0) platforms[0] = reinterpret_cast<cl_platform_id>(&platform);
  if (count) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(platform_ids);
  return wanted == "clGetPlatformInfo" ? reinterpret_cast<void*>(platform_info) : nullptr;
}
