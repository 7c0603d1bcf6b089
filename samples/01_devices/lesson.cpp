// Lesson 1: which devices there are, and what each can do.
// The cl:: classes are the C++ face of OpenCL. Our build defines CL_HPP_ENABLE_EXCEPTIONS, so a
// call that fails throws a cl::Error.
#include "lesson.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

// Each installed driver is a platform, and each platform offers its own devices.
std::vector<cl::Device> find_devices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return {};  // No driver is installed.
  }

  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      all.insert(all.end(), devices.begin(), devices.end());
    } catch (const cl::Error&) {
      continue;  // One broken driver must not hide the others.
    }
  }
  return all;
}

// The plain query gives the newest language that also has all of the older ones. For most devices
// of OpenCL 3 that is 1.2, so they have a second query, which lists every version.
std::string newest_language(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_VERSION>() < "OpenCL 3.")
    return device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();

  constexpr cl_device_info all_versions = 0x1066;  // CL_DEVICE_OPENCL_C_ALL_VERSIONS, from 3.0.
  std::vector<cl_name_version_khr> languages;
  device.getInfo(all_versions, &languages);
  cl_uint newest = 0;
  for (const cl_name_version_khr& language : languages) newest = std::max(newest, language.version);
  if (newest == 0) return "none";  // The device has no compiler.
  return "OpenCL C " + std::to_string(CL_VERSION_MAJOR_KHR(newest)) + '.' +
         std::to_string(CL_VERSION_MINOR_KHR(newest));
}

// Every fact is one call of getInfo. The constant names the fact, and decides the type it has.
std::vector<std::vector<std::string>> facts_about(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());

  // A compute unit is a CPU's core, or its counterpart in a GPU.
  const cl_uint compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();

  // A device runs a small function, the kernel, many times over. Each run is a work-item, and the
  // items go to the compute units in groups. This is the largest group.
  const std::size_t group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();

  // Global memory holds the data, in allocations called buffers. Local memory is a small, fast
  // store for one group. All three sizes are in bytes.
  const cl_ulong global_memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  const cl_ulong largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  const cl_ulong local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();

  // Some facts are sets of bits. This bit says whether the device can do what lesson 7 needs.
  const bool out_of_order =
      device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

  return {
      {"platform", platform.getInfo<CL_PLATFORM_NAME>()},
      {"version", device.getInfo<CL_DEVICE_VERSION>()},
      {"kernel language", newest_language(device)},
      {"compute units", std::to_string(compute_units)},
      {"largest work-group", std::to_string(group_size) + " items"},
      {"global memory", std::to_string(global_memory / 1024 / 1024) + " MiB"},
      {"largest buffer", std::to_string(largest_buffer / 1024 / 1024) + " MiB"},
      {"local memory", std::to_string(local_memory / 1024) + " KiB"},
      {"out-of-order queues", out_of_order ? "yes" : "no"},
  };
}

// An extension adds something to OpenCL. A device names those that it has in one string.
std::vector<std::string> extensions_of(const cl::Device& device) {
  std::istringstream names(device.getInfo<CL_DEVICE_EXTENSIONS>());
  return {std::istream_iterator<std::string>(names), {}};
}
