// The checker's hook sets, each defined in the file of its name. Those that need more than their
// hooks have headers of their own; hooks.cpp lists them all.
#pragma once

#include "checker.hpp"

namespace cltour::check {

/// Reports the objects of any call that were released, before the runtime can crash on them.
class ReleasedObjects {
 public:
  void before(const Call& call) { check_all(call, "is used"); }
  template <typename Held>
  void before(const Retain<Held>& call) {
    check_all(call, "is retained");
  }
  template <typename Held>
  void before(const Release<Held>& call) {
    check_all(call, "is released again");
  }

 private:
  static void check_all(const Call& call, const char* how);
};

// The caller of these two fills in the mistake's `second`, the user. `how` says how it used it.
Mistake use_after_release(const Object& object, const std::string& how);
/// For a handle that was released, or that is no memory object though it should be.
std::optional<Mistake> check_use(const Objects& objects, Handle handle, const char* how);

/// Gives each buffer and image its place in the model. The bytes of shared virtual memory (SVM) are
/// not followed, since kernels reach them through any pointer.
struct MemoryObjects {
  void after(const CreateMemory& call);
  void after(const Create<cl_mem>& call);
  void before(const ReleaseMemObject& call);
  void around(SetMemObjectDestructorCallback& call, const PassOn& pass_on);
  void after(const GetMemObjectInfo& call);
  void after(const GetImageInfo& call);
  void after(const SVMAlloc& call);
  void before(const SVMFree& call);
};

/// Learns each kernel's parameters, and checks the arguments that they are given.
struct Kernels {
  void after(const CreateKernel& call);
  void after(const CreateKernelsInProgram& call);
  void after(const CloneKernel& call);
  void before(const SetKernelArg& call);
  void after(const SetKernelArg& call);
  void after(const SetKernelArgSVMPointer& call);
  void before(const ReleaseKernel& call);
  void before(const ReleaseProgram& call);
};

/// Has the source of each build rewritten, and keeps its twins.
struct Sources {
  void after(const BuildProgram& call);
  void after(const CompileProgram& call);
  void after(const LinkProgram& call);
  void after(const CreateProgramWithBinary& call);
  void after(const GetProgramInfo& call);
  void before(const ReleaseProgram& call);
};

/// Launches a kernel's twin in its place, or says why not.
struct TwinLaunches {
  void around(Launch& call, const PassOn& pass_on);
  void after(const SetKernelExecInfo& call);
  // After these, the program may know that a kernel has ended.
  void after(const OneOf<Finish, WaitForEvents, ReleaseCommandQueue> auto& /*call*/) {
    collect_logs();
  }
  void after(const Enqueue& call) {
    if (call.blocking) collect_logs();
  }
  void after(const OneOf<ReleaseKernel, ReleaseProgram> auto& /*call*/) { destroy_twins(); }
};

struct Portability {
  void after(const Launch& call);
};

/// Warns when a kernel reads an array of doubles as floats.
struct Doubles {
  void after(const CreateMemory& call);
  void after(const EnqueueWriteBuffer& call);
  void after(const Launch& call);
};

/// Tells the model of queues, flushes, waits, user events and callbacks.
class Ordering {
 public:
  void after(const Create<cl_command_queue>& call);
  void before(const ReleaseCommandQueue& call);
  void around(Flush& call, const PassOn& pass_on);
  void before(const Finish& call);
  void before(const WaitForEvents& call);
  void after(const OneOf<Finish, WaitForEvents> auto& call) { note_wait(call.status); }
  void after(const CreateUserEvent& call);
  void before(const SetUserEventStatus& call);
  void after(const SetUserEventStatus& call);
  void around(SetEventCallback& call, const PassOn& pass_on);
  void after(const GetEventInfo& call);
  void after(const GetEventProfilingInfo& call);
  void before(const ReleaseEvent& call);

 private:
  void note_wait(cl_int status);

  Frontier awaited_;
};

/// Gives the model a queue that has been tracked.
void adopt_queue(cl_command_queue handle);

/// Hands out stand-ins for the functions of extensions.
struct Extensions {
  void around(FindExtension& call, const PassOn& pass_on);
};

/// Adds an option to each build, and hides it from the program.
struct Builds {
  void around(Build& call, const PassOn& pass_on);
  void around(LinkProgram& call, const PassOn& pass_on);
  void after(const Build& call);
  void after(const LinkProgram& call);
  void around(GetProgramBuildInfo& call, const PassOn& pass_on);
  void around(GetKernelArgInfo& call, const PassOn& pass_on);
};

/// A program's options, without the one that Builds has added.
std::string without_argument_info(std::string options);

}  // namespace cltour::check
