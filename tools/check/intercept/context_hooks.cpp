// Finding devices, and making contexts and samplers.
#include "call.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

using ErrorCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

// Programs try one kind of device after another.
Cause unless_no_such_device(cl_int status) {
  return absent_feature_if(status == CL_DEVICE_NOT_FOUND || status == CL_DEVICE_NOT_AVAILABLE ||
                           status == CL_PLATFORM_NOT_FOUND_KHR);
}

Cause why_no_context(cl_int status, cl_uint count, const cl_device_id* devices) {
  if (count != 0 && devices && devices[0]) return unless_no_such_device(status);
  return {"it was given no device",
          "check the status of clGetDeviceIDs: the platform may have no device of that type."};
}

}  // namespace

// Nearly every program starts here, and so shows that we can see its calls.
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  begin_journal();
  prepare_for_oclgrind();
  return Call(__func__).returned(REAL(clGetPlatformIDs, room, platforms, count),
                                 unless_no_such_device);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  return Call(__func__).returned(REAL(clGetDeviceIDs, platform, type, room, devices, count),
                                 unless_no_such_device);
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property* how,
                          cl_uint room, cl_device_id* parts, cl_uint* count) {
  return Call(__func__).returned(
      REAL(clCreateSubDevices, device, how, room, parts, count),
      [](cl_int status) { return absent_feature_if(status != CL_INVALID_DEVICE); });
}

cl_int clReleaseDevice(cl_device_id device) {
  return Call(__func__).returned(REAL(clReleaseDevice, device));
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices, ErrorCallback callback, void* data,
                           cl_int* status) {
  Call call(__func__);
  return call.made(REAL(clCreateContext, properties, count, devices, callback, data, &call.status),
                   status, [&](cl_int failure) { return why_no_context(failure, count, devices); });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ErrorCallback callback, void* data, cl_int* status) {
  Call call(__func__);
  return call.made(REAL(clCreateContextFromType, properties, type, callback, data, &call.status),
                   status, unless_no_such_device);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateSampler, context, normalized, addressing, filter, &call.status),
                   status);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties* properties, cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateSamplerWithProperties, context, properties, &call.status), status);
}
