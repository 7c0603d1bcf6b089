// The tracer's hook sets; tools/intercept/inside/hook_sets.hpp says how they are called.
#pragma once

#include "tracer.hpp"

namespace cltour::trace {

/// --calls: writes each call and its result to standard error.
class CallLog {
 public:
  void before(const Call& call);
  void after(const auto& call) const {
    if constexpr (requires { call.result; })
      write(call, call.result);
    else
      write(call, std::nullopt);
  }

 private:
  void write(const Call& call, std::optional<const void*> result) const;

  std::string outer_call_;  ///< A callback's calls are inside another.
};

/// --capture: copies the source and the arguments of one launch.
struct Capture {
  void after(const BuildProgram& call);
  void after(const CompileProgram& call);
  void after(const LinkProgram& call);
  void around(Launch& call, const PassOn& pass_on);
};

/// Times calls and commands, and looks for what is done needlessly. It is one set so that each call
/// has at most one `around`, and is timed once.
class Timing {
 public:
  // Calls that are only timed.
  template <typename Made>
  void around(Create<Made>& call, const PassOn& pass_on) {
    time_call(call, pass_on, Activity::set_up);
  }
  void around(OneOf<GetPlatformIDs, GetDeviceIDs, CreateSubDevices, CreateKernelsInProgram,
                    SVMAlloc, SVMFree, UnloadCompiler, UnloadPlatformCompiler> auto& call,
              const PassOn& pass_on) {
    time_call(call, pass_on, Activity::set_up);
  }
  void around(CreateUserEvent& /*call*/, const PassOn& pass_on) { pass_on(); }
  void around(Create<cl_program>& call, const PassOn& pass_on) {
    time_call(call, pass_on, Activity::building);
  }
  // Asked for a program's binaries, a driver may finish compiling it.
  void around(GetProgramInfo& call, const PassOn& pass_on) {
    time_call(call, pass_on, Activity::building);
  }
  void around(Flush& call, const PassOn& pass_on) { time_call(call, pass_on, Activity::waiting); }
  void around(Enqueue& call, const PassOn& pass_on) { time_call(call, pass_on, Activity::waiting); }

  // commands.cpp
  void around(Launch& call, const PassOn& pass_on);
  void around(EnqueueNativeKernel& call, const PassOn& pass_on);
  void around(AnyTransfer auto& call, const PassOn& pass_on) {
    if (std::optional<Command> command = enqueue_with_event(call, pass_on))
      count_transfer(call, *command, transfer_of(call));
  }
  void around(Finish& call, const PassOn& pass_on);
  void around(WaitForEvents& call, const PassOn& pass_on);
  void before(const SetKernelArg& call);
  void before(const ReleaseKernel& call);

  // profiling.cpp
  void around(CreateCommandQueue& call, const PassOn& pass_on);
  void around(CreateCommandQueueWithProperties& call, const PassOn& pass_on);
  void after(const Create<cl_command_queue>& call);
  void around(GetCommandQueueInfo& call, const PassOn& pass_on);
  void around(GetEventProfilingInfo& call, const PassOn& pass_on);

  // held_events.cpp
  void around(OneOf<ReleaseContext, ReleaseProgram> auto& call, const PassOn& pass_on) {
    release(call, pass_on, nullptr);
  }
  void around(ReleaseCommandQueue& call, const PassOn& pass_on) {
    release(call, pass_on, call.object);
  }
  void before(const Query& call);
  void around(GetEventInfo& call, const PassOn& pass_on);
  void around(SetEventCallback& call, const PassOn& pass_on);

  // repeats.cpp
  void after(const CreateProgramWithSource& call);
  void after(const CreateProgramWithBinary& call);
  void after(const CreateProgramWithIL& call);
  void after(const CreateProgramWithBuiltInKernels& call);
  void around(Build& call, const PassOn& pass_on);
  void around(CreateMemory& call, const PassOn& pass_on);
  void after(const CreateMemory& call);
  void around(ReleaseMemObject& call, const PassOn& pass_on);

 private:
  /// Passes the call on with an event, which we then hold. Returns nothing if the call failed.
  std::optional<Command> enqueue_with_event(Enqueue& call, const PassOn& pass_on);
  /// `kernel` is null for a native kernel.
  void count_launch(const Enqueue& call, Command& command, cl_kernel kernel,
                    const Shape& shape) const;
  void count_transfer(const Enqueue& call, Command& command, const Transfer& transfer) const;
  static void release(const Call& call, const PassOn& pass_on, cl_command_queue queue);

  TimedCall timed_;
};

}  // namespace cltour::trace
