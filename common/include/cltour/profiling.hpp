// The four timestamps of a command.
#pragma once

#include <CL/opencl.hpp>

#include <chrono>
#include <string>

namespace cltour {

/// Nanoseconds on the device's own clock, whose zero means nothing.
struct EventTimes {
  cl_ulong queued = 0;     ///< The host enqueued the command.
  cl_ulong submitted = 0;  ///< The runtime handed it to the device.
  cl_ulong started = 0;
  cl_ulong ended = 0;
};

/// Throws an Error that says which, if the queue has no profiling, the command has not finished, or
/// its timestamps are dummies.
EventTimes event_times(const cl::Event& event);

/// Milliseconds from one timestamp to another of the same device.
double ms_between(cl_ulong from, cl_ulong to);

/// Milliseconds from a command's start to its end.
double elapsed_ms(const cl::Event& event);

/// Some drivers accept CL_QUEUE_PROFILING_ENABLE, and then give each command the times 0, 1, 2, 3.
bool has_dummy_times(const cl::Event& event);

/// Throws an Error unless a command of this queue gets real timestamps.
void require_timestamps(const cl::CommandQueue& queue);

/// Times commands on any driver. Make it just before they are enqueued.
class Timer {
 public:
  /// Waits for `last`, and gives the milliseconds from the start of `first` to the end of `last`.
  /// If their timestamps are dummies, it gives the host's time instead.
  double ms(const cl::Event& first, const cl::Event& last) const;

 private:
  std::chrono::steady_clock::time_point made_ = std::chrono::steady_clock::now();
};

/// What to tell the user if a Timer must use the host's clock on this device, or else nothing.
std::string timer_note(const cl::Device& device);

}  // namespace cltour
