#include <fmt/format.h>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

struct ErrorCode {
  cl_int code;
  std::string_view name;
  std::string_view cause;
};

// Numbers, not macros: the OpenCL 1.2 headers hide the later codes, which drivers still return.
constexpr ErrorCode error_codes[] = {
    {0, "CL_SUCCESS", "nothing went wrong"},
    {-1, "CL_DEVICE_NOT_FOUND", "this platform has no device of that type; try every platform"},
    {-2, "CL_DEVICE_NOT_AVAILABLE",
     "another process holds the device exclusively, or a remote one has lost its server"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "this driver loads binaries only, or lacks its compiler"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "the device is out of memory; buffers are often allocated at their first use"},
    {-5, "CL_OUT_OF_RESOURCES",
     "a kernel went out of bounds, or a work-group needs too many registers or too much local "
     "memory"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the host is out of memory, or the driver could not start"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "the queue lacks CL_QUEUE_PROFILING_ENABLE, or the command has not finished"},
    {-8, "CL_MEM_COPY_OVERLAP", "the source and the destination of a copy overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images of a copy differ in format"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "the device lacks this format; ask clGetSupportedImageFormats"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the source does not compile; read the build log"},
    {-12, "CL_MAP_FAILURE", "the region could not be mapped into the host's memory"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "a command that this one waits for has failed"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "the source does not compile; read the build log"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "this driver cannot link programs"},
    {-17, "CL_LINK_PROGRAM_FAILURE", "a function is missing or defined twice; read the build log"},
    {-18, "CL_DEVICE_PARTITION_FAILED", "the device cannot be split that way"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "the program was built without -cl-kernel-arg-info"},
    {-30, "CL_INVALID_VALUE",
     "an argument is out of range: often a size or an offset past the buffer's end, or a null "
     "pointer"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the type is none of the CL_DEVICE_TYPE_ values"},
    {-32, "CL_INVALID_PLATFORM", "the platform is null; pass one from clGetPlatformIDs"},
    {-33, "CL_INVALID_DEVICE",
     "the device is not in this context, or the devices are of different platforms"},
    {-34, "CL_INVALID_CONTEXT", "a queue, kernel, buffer or event belongs to another context"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES",
     "the device lacks a queue property, such as out-of-order execution"},
    {-36, "CL_INVALID_COMMAND_QUEUE", "the queue was released, or an earlier kernel crashed it"},
    {-37, "CL_INVALID_HOST_PTR",
     "a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and they need one"},
    {-38, "CL_INVALID_MEM_OBJECT",
     "the buffer was never created or was released, or a host pointer stands in its place"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "the channel order and type do not go together"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    {-41, "CL_INVALID_SAMPLER", "the argument is not a sampler"},
    {-42, "CL_INVALID_BINARY",
     "the binary was made by another device or driver; build from source"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "the compiler does not know one of the options"},
    {-44, "CL_INVALID_PROGRAM", "the program was never created, or was released"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE",
     "the program has not been built for this device, or its build failed"},
    {-46, "CL_INVALID_KERNEL_NAME",
     "the program has no function of that name marked 'kernel', or it has the name of a built-in "
     "function"},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "the kernel's signature differs between devices"},
    {-48, "CL_INVALID_KERNEL", "the kernel was never created, or was released"},
    {-49, "CL_INVALID_ARG_INDEX", "the kernel has fewer arguments; they count from 0"},
    {-50, "CL_INVALID_ARG_VALUE",
     "a local argument takes a size and no value; a number or a struct needs a value"},
    {-51, "CL_INVALID_ARG_SIZE",
     "the host's type differs in size from the kernel's: size_t for uint, or double for float"},
    {-52, "CL_INVALID_KERNEL_ARGS", "an argument of the kernel was never set"},
    {-53, "CL_INVALID_WORK_DIMENSION", "a launch has one, two or three dimensions"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the local size does not divide the global size, is larger than the kernel allows, or differs "
     "from its reqd_work_group_size"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "one dimension of the local size is past CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "the offset plus the global size overflows the device's size_t"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST",
     "the list and its length disagree, or it holds an event that no command has filled"},
    {-58, "CL_INVALID_EVENT", "no command has filled the event, or it was released"},
    {-59, "CL_INVALID_OPERATION",
     "the object's state or flags forbid the call, or the device lacks the feature"},
    {-60, "CL_INVALID_GL_OBJECT", "the OpenGL object does not exist, or has no storage"},
    {-61, "CL_INVALID_BUFFER_SIZE", "the size is zero, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {-62, "CL_INVALID_MIP_LEVEL", "the texture has no such mipmap level"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE",
     "a global size is zero (before OpenCL 2.1), or too large for the device"},
    {-64, "CL_INVALID_PROPERTY",
     "a property is unknown or repeated, or the list does not end in 0"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's type, sizes and pitches disagree"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "the compiler does not know one of the options"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "the linker does not know one of the options"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "the split asks for more compute units than there are"},
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe's packet size or count is zero or too large"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the argument is not an on-device queue"},
    {-71, "CL_INVALID_SPEC_ID", "the module has no such specialization constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "the argument is larger than the kernel declares"},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "the OpenGL context is not current, or is on another device"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed; run cltour-devices"},
    {-9999, "NVIDIA's illegal-access code", "a kernel read or wrote outside a buffer"},
};

ErrorCode look_up(cl_int code) {
  for (const ErrorCode& known : error_codes) {
    if (known.code == code) return known;
  }
  return {code, "an unknown error code",
          "it belongs to an extension; see your vendor's CL/cl_ext.h"};
}

// These calls wait for the device, so they are where an earlier command's failure comes out.
bool may_be_inherited(std::string_view call, cl_int code) {
  const bool waits = call == "clFinish" || call == "clWaitForEvents" ||
                     call.starts_with("clEnqueueRead") || call.starts_with("clEnqueueMap");
  return waits && code != CL_INVALID_VALUE && code != CL_INVALID_MEM_OBJECT &&
         code != CL_INVALID_CONTEXT;
}

}  // namespace

std::string_view error_name(cl_int code) {
  return look_up(code).name;
}

std::string_view error_cause(cl_int code) {
  return look_up(code).cause;
}

std::string describe(const cl::Error& error) {
  std::string text = fmt::format("{} failed with {} ({}): {}", error.what(),
                                 error_name(error.err()), error.err(), error_cause(error.err()));
  if (may_be_inherited(error.what(), error.err())) {
    text +=
        ". This call waits for the device, so the fault may be an earlier kernel's, or a display's "
        "watchdog may have stopped a long one";
  }
  return text;
}

}  // namespace cltour
