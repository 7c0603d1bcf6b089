// The hook set that keeps Process::objects up to date. The sets that follow it in a tool's list
// find a new object there in their `after`, and a release already counted in their `before`.
#pragma once

#include <span>

#include "hook_sets.hpp"

namespace cltour::intercept {

/// Asks the runtime about an object that `call` has made, and adds it.
void track(Handle handle, std::string_view call);

/// A copy of the state of a valid object, even one that an extension or our parent process made.
template <typename AnyHandle>
auto state_of(AnyHandle handle) {
  if (!with_process([&](Process& process) { return process.objects.is_held(handle); }))
    track(handle, {});
  return with_process([&](Process& process) { return *process.objects.find(handle); });
}

std::span<const cl_kernel> kernels_made_by(const CreateKernelsInProgram& call);

/// It leaves out the events of commands: they are many, and a tool that wants them adds them.
struct Tracking {
  template <typename Made>
  void after(const Create<Made>& call) {
    if (call.result) track(call.result, call.name);
  }
  void after(const CreateMemory& call);
  void after(const CreateKernel& call);
  void after(const CreateKernelsInProgram& call);
  void after(const CloneKernel& call);
  void after(const SetKernelArg& call);
  void after(const SetKernelArgSVMPointer& call);
  void after(const Query& call);

  // These two go before the runtime: after a release, another thread may be given the same handle.
  template <typename Held>
  void before(const Retain<Held>& call) {
    with_process([&](Process& process) { process.objects.retain(call.object); });
  }
  template <typename Held>
  void before(const Release<Held>& call) {
    with_process([&](Process& process) {
      if (Object* released = process.objects.release(call.object))
        released->released_at = process.sites.here(call.name);
    });
  }
};

}  // namespace cltour::intercept
