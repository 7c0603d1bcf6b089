// The four timestamps of a command.
#pragma once

#include <CL/opencl.hpp>

namespace cltour {

/// Nanoseconds on the device's own clock, whose zero means nothing.
struct EventTimes {
  cl_ulong queued = 0;     ///< The host enqueued the command.
  cl_ulong submitted = 0;  ///< The runtime handed it to the device.
  cl_ulong started = 0;
  cl_ulong ended = 0;
};

/// Throws an Error that says which, if the queue has no profiling or the command has not finished.
EventTimes event_times(const cl::Event& event);

/// Milliseconds from one timestamp to another of the same device.
double ms_between(cl_ulong from, cl_ulong to);

/// Milliseconds from a command's start to its end.
double elapsed_ms(const cl::Event& event);

}  // namespace cltour
