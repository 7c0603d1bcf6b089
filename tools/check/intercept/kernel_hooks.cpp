// Building programs, making kernels, setting their arguments and launching them.
#include <cstring>

#include "enqueue.hpp"

using namespace cltour::check;

namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);
using NativeKernel = void(CL_CALLBACK*)(void*);

// Without this option a runtime need not say which arguments are const.
std::string with_argument_info(const char* options) {
  return std::string(options ? options : "") + " -cl-kernel-arg-info";
}

template <typename Query>
std::string text_from(Query query) {
  size_t size = 0;
  if (query(0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  query(size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}
#define TEXT(function, ...)                                    \
  text_from([&](size_t size, void* value, size_t* size_out) {  \
    return REAL(function, __VA_ARGS__, size, value, size_out); \
  })

// NVIDIA's assembler fails under our option if a kernel has no parameters.
bool failed_in_assembler(cl_program program, cl_device_id device) {
  std::vector<cl_device_id> all(INFO(clGetProgramInfo, cl_uint, program, CL_PROGRAM_NUM_DEVICES) +
                                1);
  REAL(clGetProgramInfo, program, CL_PROGRAM_DEVICES, all.size() * sizeof(cl_device_id), all.data(),
       nullptr);
  if (!device) device = all[0];
  return device &&
         TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).find("ptxas") !=
             std::string::npos;
}

void adopt_kernel(cl_kernel handle) {
  Kernel kernel{TEXT(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME)};
  const cl_uint count = INFO(clGetKernelInfo, cl_uint, handle, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) {
    Kernel::Argument& argument = kernel.arguments.emplace_back();
    argument.name = TEXT(clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_NAME);
    if (argument.name.empty()) argument.name = std::to_string(i);
    const auto space =
        INFO(clGetKernelArgInfo, cl_uint, handle, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto access =
        INFO(clGetKernelArgInfo, cl_uint, handle, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const auto type =
        INFO(clGetKernelArgInfo, cl_bitfield, handle, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
    argument.described = space != 0;
    argument.takes_memory =
        space != CL_KERNEL_ARG_ADDRESS_PRIVATE || access != CL_KERNEL_ARG_ACCESS_NONE;
    argument.is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                        access == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                        (type & CL_KERNEL_ARG_TYPE_CONST);
  }
  with_checker([&](Checker& checker) { checker.kernels[handle] = std::move(kernel); });
}

}  // namespace

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, BuildCallback callback, void* data) {
  // The callback is ours to make, so that it comes once, and its calls count as the program's.
  if (!callback && data) return CL_INVALID_VALUE;
  cl_int status = REAL(clBuildProgram, program, count, devices, with_argument_info(options).c_str(),
                       nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE &&
      failed_in_assembler(program, devices ? devices[0] : nullptr)) {
    status = REAL(clBuildProgram, program, count, devices, options, nullptr, nullptr);
  }
  if (callback && (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE))
    callback(program, data);
  return status;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint header_count, const cl_program* headers,
                        const char** names, BuildCallback callback, void* data) {
  return REAL(clCompileProgram, program, count, devices, with_argument_info(options).c_str(),
              header_count, headers, names, callback, data);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = REAL(clCreateKernel, program, name, status);
  if (kernel) adopt_kernel(kernel);
  return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count_out) {
  cl_uint count = 0;
  const cl_int status = REAL(clCreateKernelsInProgram, program, room, kernels, &count);
  if (status != CL_SUCCESS) return status;
  if (count_out) *count_out = count;
  for (cl_uint i = 0; kernels && i < count; ++i) adopt_kernel(kernels[i]);
  return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* status) {
  cl_kernel clone = REAL(clCloneKernel, original, status);
  if (clone)
    with_checker([&](Checker& checker) { checker.kernels[clone] = checker.kernels[original]; });
  return clone;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = REAL(clSetKernelArg, kernel, index, size, value);
  if (status != CL_SUCCESS) return status;
  with_checker([&](Checker& checker) {
    auto& arguments = checker.kernels[kernel].arguments;
    if (index >= arguments.size() || !arguments[index].takes_memory) return;
    Kernel::Argument& argument = arguments[index];
    cl_mem handle = nullptr;
    if (value && size == sizeof(cl_mem)) std::memcpy(&handle, value, size);
    argument.access.reset();
    if (const MemoryObject* object = checker.memory.find(handle)) {
      argument.access = {object->storage,
                         object->memory,
                         {object->memory.base, object->memory.size},
                         argument.is_const || object->read_only ? Mode::read : Mode::may_write,
                         checker.keep(argument.name)};
    } else if (handle && argument.described) {
      checker.journal.not_modelled("a pipe, or a memory object that an extension made");
    }
  });
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event}, [&](Recorder& uses) { uses.kernel(kernel); },
      PASS_ON(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local, count,
              waits, event));
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                     cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event}, [&](Recorder& uses) { uses.kernel(kernel); },
      PASS_ON(clEnqueueTask, queue, kernel, count, waits, event));
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, NativeKernel function, void* arguments,
                             size_t size, cl_uint objects, const cl_mem* list, const void** places,
                             cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        for (cl_uint i = 0; list && i < objects; ++i) {
          const MemoryObject* object = uses.checker.memory.find(list[i]);
          uses.object(list[i], object && object->read_only ? Mode::read : Mode::may_write);
        }
      },
      PASS_ON(clEnqueueNativeKernel, queue, function, arguments, size, objects, list, places, count,
              waits, event));
}
