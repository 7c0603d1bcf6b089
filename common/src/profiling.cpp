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

bool has_finished(const cl::Event& event) {
  return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

EventTimes unchecked_times(const cl::Event& event) {
  try {
    return {event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
  } catch (const cl::Error& error) {
    if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
    throw Error(Failure::system, fmt::format("{} failed with {}: {}", error.what(),
                                             error_name(error.err()), why_no_times(event)));
  }
}

// No command is done a few nanoseconds after it was queued, nor at the moment 0. The first test
// does not ask whether it has finished, since rusticl 22.3 may deny that even after a wait.
bool are_dummies(const EventTimes& times, bool finished) {
  return (times.ended > times.queued && times.ended - times.queued < 10) ||
         (finished && times.ended == 0);
}

cl::Event tiny_command(const cl::CommandQueue& queue) {
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, sizeof(cl_int));
  const cl_int zero = 0;
  cl::Event write;
  queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof zero, &zero, nullptr, &write);
  write.wait();
  return write;
}

}  // namespace

bool has_dummy_times(const cl::Event& event) {
  const bool finished = has_finished(event);
  return are_dummies(unchecked_times(event), finished);
}

EventTimes event_times(const cl::Event& event) {
  const bool finished = has_finished(event);
  const EventTimes times = unchecked_times(event);
  if (are_dummies(times, finished)) {
    throw Error(Failure::unsupported,
                "this driver gives only dummy timestamps, which time nothing. Try a newer driver, "
                "or another device");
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

void require_timestamps(const cl::CommandQueue& queue) {
  event_times(tiny_command(queue));
}

double Timer::ms(const cl::Event& first, const cl::Event& last) const {
  last.wait();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - made_;
  if (has_dummy_times(last)) return took.count();
  return ms_between(event_times(first).started, event_times(last).ended);
}

std::string timer_note(const cl::Device& device) {
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  if (!has_dummy_times(tiny_command(queue))) return {};
  return "this driver gives only dummy timestamps, so the host's clock is used";
}

}  // namespace cltour
