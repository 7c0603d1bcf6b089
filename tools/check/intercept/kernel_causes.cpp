// Why a build, a kernel, an argument or a launch was refused.
#include <fmt/ranges.h>

#include <span>

#include "causes.hpp"
#include "checker.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {
namespace {

Kernel copy_of(cl_kernel handle) {
  return with_checker([&](Checker& checker) {
    return checker.kernels.contains(handle) ? checker.kernels[handle] : Kernel();
  });
}

Cause unset_arguments(cl_kernel handle) {
  const Kernel kernel = copy_of(handle);
  if (kernel.arguments.empty()) return {};
  const KernelState state = state_of(handle);
  std::vector<cl_uint> indices;
  std::vector<std::string> declarations;
  for (const Argument& argument : kernel.arguments) {
    if (state.arguments[argument.index].times_set > 0) continue;
    indices.push_back(argument.index);
    if (!argument.declaration.empty()) declarations.push_back("`" + argument.declaration + "`");
  }
  if (indices.empty()) return {};
  const cl_uint last = indices.back();
  indices.pop_back();
  std::string what = indices.empty() ? fmt::format("argument {} was never set", last)
                                     : fmt::format("arguments {} and {} were never set",
                                                   fmt::join(indices, ", "), last);
  if (!declarations.empty()) what += fmt::format(" ({})", fmt::join(declarations, ", "));
  return {what, "call clSetKernelArg for every argument, and check that each call succeeds."};
}

Cause wrong_local_size(const Launch& launch, cl_device_id device) {
  using Sizes = std::array<size_t, 3>;
  const auto shape = [&](const size_t* sizes) {
    return fmt::format("{}", fmt::join(std::span(sizes, launch.dimensions), "x"));
  };
  const Sizes required = INFO(clGetKernelWorkGroupInfo, Sizes, launch.kernel, device,
                              CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  Sizes local = {1, 1, 1};
  if (launch.local) std::copy_n(launch.local, launch.dimensions, local.begin());
  if (required[0] != 0 && (!launch.local || local != required)) {
    return {fmt::format("the local size is {}, but the kernel has reqd_work_group_size({})",
                        launch.local ? shape(launch.local) : "null", fmt::join(required, ", ")),
            "launch it with the local size that it requires."};
  }
  if (!launch.local) return {};

  const char* smaller = "choose a smaller local size, or pass null to let the driver choose.";
  const size_t most =
      INFO(clGetKernelWorkGroupInfo, size_t, launch.kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  if (const size_t items = local[0] * local[1] * local[2]; items > most) {
    return {fmt::format("local size {} makes a group of {} work-items, and this kernel allows {}",
                        shape(launch.local), items, most),
            smaller};
  }
  const Sizes limits = INFO(clGetDeviceInfo, Sizes, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (cl_uint i = 0; i < launch.dimensions; ++i) {
    const std::string where = launch.dimensions > 1 ? fmt::format(" in dimension {}", i) : "";
    if (local[i] == 0)
      return {"the local size is 0" + where, "pass null, not 0, to let the driver choose."};
    if (limits[i] != 0 && local[i] > limits[i]) {
      return {fmt::format("local size {} is past the device's limit of {}{}", local[i], limits[i],
                          where),
              smaller};
    }
    if (const size_t global = launch.global[i]; global % local[i] != 0) {
      return {
          fmt::format("local size {} does not divide global size {}{}", local[i], global, where),
          fmt::format("round the global size up to {}, and let the kernel skip the extra "
                      "work-items; or pass null as the local size.",
                      (global / local[i] + 1) * local[i])};
    }
  }
  return {};
}

Cause too_much_local_memory(cl_kernel kernel, cl_device_id device) {
  const auto needed =
      INFO(clGetKernelWorkGroupInfo, cl_ulong, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
  const auto most = INFO(clGetDeviceInfo, cl_ulong, device, CL_DEVICE_LOCAL_MEM_SIZE);
  if (needed <= most) return {};
  return {
      fmt::format("the kernel needs {} bytes of local memory, and the device has {}", needed, most),
      "use smaller local arrays."};
}

Cause why_build_failed(cl_int status, cl_program program, const char* options) {
  if (status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
      status == CL_INVALID_LINKER_OPTIONS) {
    return {fmt::format("the driver refuses the options \"{}\"", options ? options : ""),
            "take them out one at a time, to find the one that it does not know."};
  }
  if (!program || !is_build_failure(status)) return {};
  Cause cause{"the source does not build", "correct the first error of the log, and build again."};
  cause.source = TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  for (cl_device_id device : devices_of(program)) {
    const auto built =
        INFO(clGetProgramBuildInfo, cl_int, program, device, CL_PROGRAM_BUILD_STATUS);
    if (built != CL_BUILD_SUCCESS && cause.build_log.size() <= 1)
      cause.build_log = TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  }
  return cause;
}

Cause why_no_kernel(cl_int status, cl_program program, const char* name) {
  if (status == CL_INVALID_PROGRAM_EXECUTABLE) {
    return {"the program has not been built, or its build failed",
            "call clBuildProgram first, and check its status."};
  }
  if (status != CL_INVALID_KERNEL_NAME || !name) return {};
  const std::string text = TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  if (fmt::format(";{};", text).find(fmt::format(";{};", name)) != std::string::npos) {
    return {fmt::format("the program has a kernel \"{}\", but the driver cannot create it", name),
            "look for the driver's own message above, or try another driver."};
  }
  std::string names;
  for (const char c : text) names += c == ';' ? std::string(", ") : std::string(1, c);
  return {fmt::format("the program has no kernel \"{}\"; it has {}", name,
                      names.empty() ? "none" : names),
          "spell the name as the source does, mark the function `kernel`, and do not name it after "
          "a built-in function."};
}

}  // namespace

bool is_build_failure(cl_int status) {
  return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
         status == CL_LINK_PROGRAM_FAILURE;
}

Cause why_failed(const Build& call) {
  return why_build_failed(call.status, call.program, call.options);
}

Cause why_failed(const LinkProgram& call) {
  return why_build_failed(call.status, call.result, call.options);
}

Cause why_failed(const CreateKernel& call) {
  return why_no_kernel(call.status, call.program, call.kernel_name);
}

Cause why_failed(const CreateKernelsInProgram& call) {
  return why_no_kernel(call.status, call.program, nullptr);
}

Cause why_failed(const SetKernelArg& call) {
  const cl_int status = call.status;
  const cl_uint index = call.arg_index;
  const size_t size = call.arg_size;
  const void* value = call.arg_value;
  const std::vector<Argument> arguments = copy_of(call.kernel).arguments;
  if (index >= arguments.size()) {
    if (status != CL_INVALID_ARG_INDEX) return {};
    return {fmt::format("there is no argument {}: the kernel has {}", index, arguments.size()),
            "count the arguments from 0."};
  }
  const Argument& argument = arguments[index];
  const std::string subject = argument.description();
  if (argument.takes == Argument::Takes::sampler && status == CL_INVALID_SAMPLER &&
      !handle_in<cl_sampler>(value, size))
    return null_handle(ObjectType::sampler);
  if (argument.takes == Argument::Takes::local_memory) {
    return {fmt::format("{} is local memory, and was given {}", subject,
                        value ? "a value" : fmt::format("{} bytes", size)),
            value ? "pass the number of bytes that a work-group needs, and null as the value."
                  : "pass the number of bytes that a work-group needs. Before OpenCL 3.1, that "
                    "may not be 0."};
  }
  if (argument.size() != 0 && argument.size() != size) {
    const bool is_value = argument.takes == Argument::Takes::value;
    return {fmt::format("{} takes {} bytes and was given {}", subject, argument.size(), size),
            is_value ? fmt::format("pass a cl_{}.", argument.type)
                     : "pass the size and the address of the handle, not of the data."};
  }
  if (status == CL_INVALID_ARG_SIZE) {
    return {fmt::format("{} does not take {} bytes", subject, size),
            "give the host's variable the same type and layout as the kernel's."};
  }
  if (!value) return {subject + " was given a null pointer", "pass the address of the value."};
  return {subject + " does not take this value"};
}

Cause why_failed(const Launch& launch) {
  const cl_int status = launch.status;
  if (status == CL_INVALID_KERNEL_ARGS) return unset_arguments(launch.kernel);
  if (!launch.queue || !launch.kernel || status == CL_INVALID_COMMAND_QUEUE ||
      status == CL_INVALID_KERNEL)
    return {};
  if (launch.dimensions < 1 || launch.dimensions > 3)
    return {fmt::format("the launch has {} dimensions", launch.dimensions), "pass 1, 2 or 3."};
  if (!launch.global) return {"the global size is null", "pass the number of work-items."};
  if (status == CL_INVALID_GLOBAL_WORK_SIZE) {
    return {fmt::format("the global size is {}",
                        fmt::join(std::span(launch.global, launch.dimensions), "x")),
            "skip a launch that has no work-items, and split one that has too many."};
  }
  cl_device_id device = INFO(clGetCommandQueueInfo, cl_device_id, launch.queue, CL_QUEUE_DEVICE);
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
    return wrong_local_size(launch, device);
  if (status != CL_OUT_OF_RESOURCES && status != CL_INVALID_VALUE) return {};
  const Cause cause = too_much_local_memory(launch.kernel, device);
  return cause.what.empty() ? wrong_local_size(launch, device) : cause;
}

}  // namespace cltour::check
