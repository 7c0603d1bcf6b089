// Why a call failed, worked out from its real arguments. These functions may call the runtime.
#pragma once

#include <string>

#include "../model/model.hpp"
#include "tools/intercept/inside/transfer.hpp"

namespace cltour::check {

/// If `what` is empty, the report gives the usual cause of the error code.
struct Cause {
  std::string what, fix;
  std::string build_log, source;
  bool is_absent_feature = false;  ///< The program only looked for something: no mistake.
};

inline Cause absent_feature_if(bool is_absent) {
  return {.is_absent_feature = is_absent};
}

Cause null_handle(ObjectType type);

inline Cause why_failed(const Call& /*call*/) {
  return {};
}

// Programs try one kind of device after another.
Cause why_failed(const OneOf<GetPlatformIDs, GetDeviceIDs, CreateContextFromType> auto& call) {
  return absent_feature_if(call.status == CL_DEVICE_NOT_FOUND ||
                           call.status == CL_DEVICE_NOT_AVAILABLE ||
                           call.status == CL_PLATFORM_NOT_FOUND_KHR);
}

inline Cause why_failed(const CreateContext& call) {
  if (call.num_devices != 0 && call.devices && call.devices[0])
    return absent_feature_if(call.status == CL_DEVICE_NOT_AVAILABLE);
  return {"it was given no device",
          "check the status of clGetDeviceIDs: the platform may have no device of that type."};
}

inline Cause why_failed(const CreateSubDevices& call) {
  return absent_feature_if(call.status != CL_INVALID_DEVICE);
}

// Programs try for an out-of-order queue, and fall back on a plain one.
inline Cause why_failed(const Create<cl_command_queue>& call) {
  return absent_feature_if(call.status == CL_INVALID_QUEUE_PROPERTIES);
}

// A device need not have what these ask for.
Cause why_failed(const OneOf<CreateProgramWithIL, GetHostTimer, GetDeviceAndHostTimer,
                             SetDefaultDeviceCommandQueue, SetProgramReleaseCallback> auto& call) {
  return absent_feature_if(call.status == CL_INVALID_OPERATION);
}

// Nor need it have pipes, or share objects with OpenGL.
inline Cause why_failed(const Create<cl_mem>& call) {
  return absent_feature_if(call.status == CL_INVALID_OPERATION);
}

// query_causes.cpp

/// It asks again, and so takes a copy of the call.
Cause why_query_failed(Query&& copy);
template <std::derived_from<Query> AnyQuery>
Cause why_failed(const AnyQuery& call) {
  return why_query_failed(AnyQuery(call));
}
Cause why_failed(const GetProgramBuildInfo& call);
Cause why_failed(const GetEventProfilingInfo& call);

// kernel_causes.cpp

/// Whether the compiler or the linker ran, and left its errors in the log.
bool is_build_failure(cl_int status);
Cause why_failed(const Build& call);
Cause why_failed(const LinkProgram& call);
Cause why_failed(const CreateKernel& call);
Cause why_failed(const CreateKernelsInProgram& call);
Cause why_failed(const SetKernelArg& call);
Cause why_failed(const Launch& launch);

// memory_causes.cpp

Cause why_no_buffer(const CreateMemory& call);
Cause why_failed(const OneOf<CreateBuffer, CreateBufferWithProperties> auto& call) {
  return why_no_buffer(call);
}
Cause why_failed(const CreateSubBuffer& call);
Cause why_failed(const CreateImage2D& call);
Cause why_failed(const CreateMemory& image);
Cause why_failed(const EnqueueUnmapMemObject& call);
Cause why_pixels_refused(cl_int status, const Transfer& transfer);
Cause why_failed(const AnyTransfer auto& call) {
  return why_pixels_refused(call.status, transfer_of(call));
}
/// For a command whose own arguments show no cause.
Cause why_bytes_refused(cl_int status, const std::vector<Access>& accesses);

}  // namespace cltour::check
