// Lesson 1: which devices there are, and the limits that later lessons meet.
#include "devices.hpp"

DeviceFacts ask(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const cl_command_queue_properties queues = device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
  return {
      .name = cltour::device_name(device),
      .kind = std::string(cltour::device_kind(device)),
      .platform = platform.getInfo<CL_PLATFORM_NAME>(),
      .version = device.getInfo<CL_DEVICE_VERSION>(),
      .c_version = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>(),
      .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .max_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .max_item_sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>(),
      .global_memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .out_of_order = (queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
  };
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);

  // Each installed driver is a platform. discover() asks all of them for their devices.
  const cltour::Discovery found = cltour::discover();

  // PoCL makes everything work, so a GPU can lie idle unnoticed.
  std::vector<std::string> problems = broken_drivers(options.system_root);
  std::ranges::copy(idle_gpus(options.system_root, found.devices), std::back_inserter(problems));
  if (found.devices.empty()) std::ranges::for_each(problems, cltour::note);
  std::ranges::copy(found.problems, std::back_inserter(problems));

  const cl::Device selected = cltour::select_device(options.device);

  std::vector<DeviceFacts> devices;
  for (const cl::Device& device : found.devices) {
    devices.push_back(ask(device));
    devices.back().selected = device() == selected();
  }
  report(devices, problems, options);
  return 0;
} catch (...) {
  return cltour::report_failure();
}
