// Turning a race that is seldom lost into one that is lost every time.
#pragma once

#include "support/support.hpp"

namespace cltour {

/// The producer waits behind `gate`, and `consumer` has been enqueued with no wait for it. This
/// gives the consumer time to finish first, then opens the gate.
/// It polls: on a runtime that keeps the order, a blocking wait would never return.
inline void let_overtake(const cl::Event& consumer, cl::UserEvent gate) {
  const cl::CommandQueue queue = consumer.getInfo<CL_EVENT_COMMAND_QUEUE>();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  // Oclgrind runs commands inside the flush, which would wait for the gate.
  if (!is_simulator(device)) queue.flush();

  // A CPU runtime may have to compile the kernel first.
  const double patience_ms = device_kind(device) == "CPU" ? 3000 : 300;
  const auto finished = [&] {
    return consumer.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
  };
  const Stopwatch waited;
  while (!finished() && waited.ms() < patience_ms) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  gate.setStatus(CL_COMPLETE);
}

inline Verdict verdict_on_forced_race(const Verdict& of_result) {
  return verdict_on_mistake(of_result, "this runtime did not reorder the commands");
}

inline void explain_forced_race(const Report& report, const Verdict& verdict) {
  report.say("");
  report.say_wrapped(
      verdict.correct
          ? "The result is right. The code is wrong all the same: nothing orders the commands, and "
            "another runtime will reorder them."
          : "A command overtook the one whose result it needed, and saw stale data. The sample "
            "forced that; unforced, this code is right on some runs and wrong on others.");
}

}  // namespace cltour
