// Why a clGet...Info call was refused.
#include <fmt/format.h>

#include "causes.hpp"
#include "hooks.hpp"

namespace cltour::check {
namespace {

// Asking about something that this runtime has never heard of is no mistake.
Cause too_little_room(size_t needed, size_t room) {
  if (needed <= room) return absent_feature_if(true);
  return {fmt::format("the answer takes {} bytes, and there is room for {}", needed, room),
          "use the type that the specification gives; for text or a list, ask for its size first."};
}

}  // namespace

Cause why_query_failed(Query&& copy) {
  if (copy.status != CL_INVALID_VALUE) {
    return absent_feature_if(copy.status == CL_INVALID_OPERATION ||
                             copy.status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  }
  const size_t room = std::exchange(copy.room, 0);
  size_t needed = 0;
  copy.value = nullptr;
  copy.size_out = &needed;
  copy.pass_to_runtime();
  return too_little_room(copy.status == CL_SUCCESS ? needed : 0, room);
}

Cause why_failed(const GetProgramBuildInfo& call) {
  if (call.status != CL_INVALID_VALUE || call.what != CL_PROGRAM_BUILD_OPTIONS)
    return why_query_failed(GetProgramBuildInfo(call));
  const std::string options = TEXT(clGetProgramBuildInfo, call.program, call.device, call.what);
  return too_little_room(without_argument_info(options).size() + 1, call.room);
}

Cause why_failed(const GetEventProfilingInfo& call) {
  if (call.status != CL_PROFILING_INFO_NOT_AVAILABLE)
    return why_query_failed(GetEventProfilingInfo(call));
  if (INFO(clGetEventInfo, cl_uint, call.event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER)
    return {"a user event has no times", "ask the event of a command."};
  auto* queue = INFO(clGetEventInfo, cl_command_queue, call.event, CL_EVENT_COMMAND_QUEUE);
  // Under Oclgrind, an event does not keep its queue alive.
  if (!with_checker([&](Checker& checker) { return checker.objects.is_held(queue); })) return {};
  if (INFO(clGetCommandQueueInfo, cl_bitfield, queue, CL_QUEUE_PROPERTIES) &
      CL_QUEUE_PROFILING_ENABLE)
    return {"the command was not complete yet", "wait for the event first."};
  return {"the queue keeps no times", "create it with CL_QUEUE_PROFILING_ENABLE."};
}

}  // namespace cltour::check
