#include "tracking.hpp"

#include <optional>

namespace cltour::intercept {
namespace {

std::shared_ptr<QueueState> ask_about(cl_command_queue handle) {
  auto queue = std::make_shared<QueueState>();
  queue->context = INFO(clGetCommandQueueInfo, cl_context, handle, CL_QUEUE_CONTEXT);
  queue->device = INFO(clGetCommandQueueInfo, cl_device_id, handle, CL_QUEUE_DEVICE);
  const auto properties = INFO(clGetCommandQueueInfo, cl_bitfield, handle, CL_QUEUE_PROPERTIES);
  queue->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  queue->is_on_device = properties & CL_QUEUE_ON_DEVICE;
  return queue;
}

std::shared_ptr<MemoryState> ask_about(cl_mem handle) {
  auto memory = std::make_shared<MemoryState>();
  memory->context = INFO(clGetMemObjectInfo, cl_context, handle, CL_MEM_CONTEXT);
  memory->flags = INFO(clGetMemObjectInfo, cl_mem_flags, handle, CL_MEM_FLAGS);
  memory->kind = INFO(clGetMemObjectInfo, cl_mem_object_type, handle, CL_MEM_TYPE);
  memory->size = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_SIZE);
  memory->offset = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_OFFSET);
  if (memory->kind != CL_MEM_OBJECT_BUFFER && memory->kind != CL_MEM_OBJECT_PIPE) {
    memory->pixel_size =
        std::max<size_t>(INFO(clGetImageInfo, size_t, handle, CL_IMAGE_ELEMENT_SIZE), 1);
  }
  return memory;
}

std::shared_ptr<KernelState> ask_about(cl_kernel handle) {
  auto kernel = std::make_shared<KernelState>();
  kernel->name = TEXT(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
  kernel->label = "kernel " + kernel->name;
  kernel->program = INFO(clGetKernelInfo, cl_program, handle, CL_KERNEL_PROGRAM);
  kernel->arguments.resize(INFO(clGetKernelInfo, cl_uint, handle, CL_KERNEL_NUM_ARGS));
  return kernel;
}

std::shared_ptr<Object> ask_about(Handle handle) {
  switch (handle.type) {
    case ObjectType::queue:
      return ask_about(static_cast<cl_command_queue>(handle.pointer));
    case ObjectType::memory:
      return ask_about(static_cast<cl_mem>(handle.pointer));
    case ObjectType::kernel:
      return ask_about(static_cast<cl_kernel>(handle.pointer));
    default:
      return std::make_shared<Object>();
  }
}

std::optional<Handle> handle_in_answer(const Query& call) {
  switch (call.what) {
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_EVENT_CONTEXT:
      return call.answer<cl_context>();
    case CL_QUEUE_DEVICE_DEFAULT:
    case CL_EVENT_COMMAND_QUEUE:
      return call.answer<cl_command_queue>();
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_IMAGE_BUFFER:
      return call.answer<cl_mem>();
    case CL_KERNEL_PROGRAM:
      return call.answer<cl_program>();
    default:
      return std::nullopt;
  }
}

}  // namespace

void track(Handle handle, std::string_view call) {
  const std::shared_ptr<Object> object = ask_about(handle);
  with_process(
      [&](Process& process) { process.objects.add(handle, process.sites.here(call), object); });
}

std::span<const cl_kernel> kernels_made_by(const CreateKernelsInProgram& call) {
  if (call.status != CL_SUCCESS || !call.kernels) return {};
  if (call.num_kernels_ret) return {call.kernels, *call.num_kernels_ret};
  cl_uint count = 0;
  REAL(clCreateKernelsInProgram, call.program, 0, nullptr, &count);
  return {call.kernels, std::min(count, call.num_kernels)};
}

void Tracking::after(const CreateMemory& call) {
  if (!call.result) return;
  const std::shared_ptr<MemoryState> memory = ask_about(call.result);
  memory->parent = call.parent();
  with_process([&](Process& process) {
    if (const MemoryState* parent = process.objects.find(memory->parent))
      memory->flags |= parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    process.objects.add(call.result, process.sites.here(call.name), memory);
  });
}

void Tracking::after(const CreateKernel& call) {
  if (!call.result) return;
  const std::shared_ptr<KernelState> kernel = ask_about(call.result);
  with_process([&](Process& process) {
    Sites& sites = process.sites;
    process.objects.add(call.result, sites.here(call.name, sites.keep(kernel->name)), kernel);
  });
}

void Tracking::after(const CreateKernelsInProgram& call) {
  for (cl_kernel kernel : kernels_made_by(call)) track(kernel, call.name);
}

void Tracking::after(const CloneKernel& call) {
  if (!call.result) return;
  track(call.result, call.name);
  with_process([&](Process& process) {
    if (const KernelState* original = process.objects.find(call.source_kernel))
      process.objects.find(call.result)->arguments = original->arguments;
  });
}

void Tracking::after(const SetKernelArg& call) {
  if (call.status != CL_SUCCESS) return;
  with_process([&](Process& process) {
    process.objects.set_argument(call.kernel, call.arg_index, call.arg_size, call.arg_value);
  });
}

void Tracking::after(const SetKernelArgSVMPointer& call) {
  if (call.status != CL_SUCCESS) return;
  with_process([&](Process& process) {
    process.objects.set_argument(call.kernel, call.arg_index, sizeof(void*), &call.arg_value);
  });
}

// An object that the program has released lives on while another needs it, and a query is a proper
// way to get at it again.
void Tracking::after(const Query& call) {
  if (const std::optional<Handle> handle =
          call.has_answer() ? handle_in_answer(call) : std::nullopt)
    with_process([&](Process& process) { process.objects.revive(*handle); });
}

}  // namespace cltour::intercept
