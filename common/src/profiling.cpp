#include "cltour/profiling.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

// One error code covers three mistakes; the event can tell us which.
std::string_view why_no_times(const cl::Event& event) {
  if (event.getInfo<CL_EVENT_COMMAND_TYPE>() == CL_COMMAND_USER) {
    return "a user event has no timestamps";
  }
  const cl::CommandQueue queue = event.getInfo<CL_EVENT_COMMAND_QUEUE>();
  if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) == 0) {
    return "the queue has no profiling: create it with CL_QUEUE_PROFILING_ENABLE";
  }
  return "the command has not finished: wait for its event first";
}

}  // namespace

EventTimes event_times(const cl::Event& event) {
  const bool finished = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
  EventTimes times;
  try {
    times = {event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
             event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
             event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
             event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
  } catch (const cl::Error& error) {
    if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
    throw Error(Failure::system, fmt::format("{} failed with {}: {}", error.what(),
                                             error_name(error.err()), why_no_times(event)));
  }
  if (finished) return times;
  // NVIDIA's driver does this.
  throw Error(Failure::system,
              "the runtime gave timestamps, but the command has not finished, so they mean "
              "nothing: wait for its event first");
}

double ms_between(cl_ulong from, cl_ulong to) {
  // Subtract first: a double cannot hold a timestamp to the nanosecond.
  return static_cast<double>(static_cast<std::int64_t>(to - from)) * 1e-6;
}

double elapsed_ms(const cl::Event& event) {
  const EventTimes times = event_times(event);
  return ms_between(times.started, times.ended);
}

}  // namespace cltour
