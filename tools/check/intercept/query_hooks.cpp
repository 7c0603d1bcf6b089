// The clGet...Info calls. Those about a build are in program_hooks.cpp.
#include "query.hpp"

using namespace cltour::check;

namespace {

// An object that the program has released lives on while another needs it, and a query is a proper
// way to get at it again.
template <typename Answer>
void revive_answer(const void* value) {
  with_checker(
      [&](Checker& checker) { checker.objects.revive(*static_cast<const Answer*>(value)); });
}

void revive_parent(cl_mem child, const void* value) {
  revive_answer<cl_mem>(value);
  with_checker([&](Checker& checker) {
    const std::shared_ptr<MemoryObject> object = lookup(checker.memory, child);
    if (object && object->parent)
      checker.memory[*static_cast<const cl_mem*>(value)] = object->parent;
  });
}

// This orders nothing, but the command and those before it are done with the host's memory.
void note_seen_complete(cl_event handle) {
  with_checker([&](Checker& checker) {
    if (const EventPtr event = lookup(checker.events, handle)) checker.model.seen_complete(*event);
    checker.transfers.check_finished();
  });
}

Cause why_no_times(cl_event event) {
  if (INFO(clGetEventInfo, cl_uint, event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER)
    return {"a user event has no times", "ask the event of a command."};
  auto* queue = INFO(clGetEventInfo, cl_command_queue, event, CL_EVENT_COMMAND_QUEUE);
  bool is_held = false;  // Under Oclgrind, an event does not keep its queue alive.
  with_checker([&](Checker& checker) {
    Object* object = checker.objects.find(queue);
    is_held = object && object->references > 0;
  });
  if (!is_held) return {};
  if (INFO(clGetCommandQueueInfo, cl_bitfield, queue, CL_QUEUE_PROPERTIES) &
      CL_QUEUE_PROFILING_ENABLE)
    return {"the command was not complete yet", "wait for the event first."};
  return {"the queue keeps no times", "create it with CL_QUEUE_PROFILING_ENABLE."};
}

}  // namespace

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* value,
                         size_t* size) {
  return query(Call(__func__), ASK(clGetPlatformInfo, platform, what), room, value, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  return query(Call(__func__), ASK(clGetDeviceInfo, device, what), room, value, size);
}

cl_int clGetContextInfo(cl_context context, cl_context_info what, size_t room, void* value,
                        size_t* size) {
  return query(Call(__func__, {context}), ASK(clGetContextInfo, context, what), room, value, size);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info what, size_t room,
                             void* value, size_t* size) {
  const cl_int status =
      query(Call(__func__, {queue}), ASK(clGetCommandQueueInfo, queue, what), room, value, size);
  if (status != CL_SUCCESS || !value) return status;
  if (what == CL_QUEUE_CONTEXT) revive_answer<cl_context>(value);
  if (what == CL_QUEUE_DEVICE_DEFAULT) revive_answer<cl_command_queue>(value);
  return status;
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info what, size_t room, void* value, size_t* size) {
  const cl_int status =
      query(Call(__func__, {memory}), ASK(clGetMemObjectInfo, memory, what), room, value, size);
  if (status != CL_SUCCESS || !value) return status;
  if (what == CL_MEM_CONTEXT) revive_answer<cl_context>(value);
  if (what == CL_MEM_ASSOCIATED_MEMOBJECT) revive_parent(memory, value);
  return status;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info what, size_t room, void* value, size_t* size) {
  const cl_int status =
      query(Call(__func__, {image}), ASK(clGetImageInfo, image, what), room, value, size);
  if (status == CL_SUCCESS && value && what == CL_IMAGE_BUFFER) revive_parent(image, value);
  return status;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info what, size_t room, void* value,
                        size_t* size) {
  const cl_int status =
      query(Call(__func__, {sampler}), ASK(clGetSamplerInfo, sampler, what), room, value, size);
  if (status == CL_SUCCESS && value && what == CL_SAMPLER_CONTEXT) revive_answer<cl_context>(value);
  return status;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void* value,
                        size_t* size) {
  const cl_int status =
      query(Call(__func__, {program}), ASK(clGetProgramInfo, program, what), room, value, size);
  if (status == CL_SUCCESS && value && what == CL_PROGRAM_CONTEXT) revive_answer<cl_context>(value);
  return status;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info what, size_t room, void* value,
                       size_t* size) {
  const cl_int status =
      query(Call(__func__, {kernel}), ASK(clGetKernelInfo, kernel, what), room, value, size);
  if (status != CL_SUCCESS || !value) return status;
  if (what == CL_KERNEL_CONTEXT) revive_answer<cl_context>(value);
  if (what == CL_KERNEL_PROGRAM) revive_answer<cl_program>(value);
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t room, void* value,
                                size_t* size) {
  return query(Call(__func__, {kernel}), ASK(clGetKernelWorkGroupInfo, kernel, device, what), room,
               value, size);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info what,
                               size_t input_size, const void* input, size_t room, void* value,
                               size_t* size) {
  return query(Call(__func__, {kernel}),
               ASK(clGetKernelSubGroupInfo, kernel, device, what, input_size, input), room, value,
               size);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format* formats, cl_uint* count) {
  return Call(__func__, {context})
      .returned(REAL(clGetSupportedImageFormats, context, flags, type, room, formats, count));
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void* value, size_t* size) {
  const cl_int status =
      query(Call(__func__, {event}), ASK(clGetEventInfo, event, what), room, value, size);
  if (status != CL_SUCCESS || !value) return status;
  if (what == CL_EVENT_CONTEXT) revive_answer<cl_context>(value);
  if (what == CL_EVENT_COMMAND_QUEUE) revive_answer<cl_command_queue>(value);
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(value) <= CL_COMPLETE)
    note_seen_complete(event);
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void* value,
                               size_t* size) {
  Call call(__func__, {event});
  const auto ask = ASK(clGetEventProfilingInfo, event, what);
  const cl_int status = call.returned(ask(room, value, size), [&](cl_int failure) {
    return failure == CL_PROFILING_INFO_NOT_AVAILABLE ? why_no_times(event)
                                                      : why_query_failed(failure, ask, room);
  });
  if (status == CL_SUCCESS && what == CL_PROFILING_COMMAND_END) note_seen_complete(event);
  return status;
}
