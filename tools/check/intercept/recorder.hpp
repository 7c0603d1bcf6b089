// Builds the model's command from the arguments of a call: its role, and the memory that it uses.
#pragma once

#include "checker.hpp"
#include "tools/intercept/inside/transfer.hpp"

namespace cltour::check {

class Recorder {
 public:
  Recorder(Checker& checker, Command& command) : checker_(checker), command_(command) {}

  /// Any command that is not named below touches no memory that we know.
  void describe(const Enqueue& /*call*/) {}
  void describe(const OneOf<EnqueueMarker, EnqueueMarkerWithWaitList> auto& /*call*/) {
    command_.role = Role::marker;
  }
  void describe(const OneOf<EnqueueBarrier, EnqueueBarrierWithWaitList,
                            EnqueueWaitForEvents> auto& /*call*/) {
    command_.role = Role::barrier;
  }
  void describe(const Launch& call);
  void describe(const EnqueueNativeKernel& call);

  void describe(const AnyTransfer auto& call) { transfer(transfer_of(call)); }
  void describe(const EnqueueMapBuffer& call) { map(call, transfer_of(call)); }
  void describe(const EnqueueMapImage& call) { map(call, transfer_of(call)); }
  void describe(const EnqueueUnmapMemObject& call);
  void describe(const EnqueueMigrateMemObjects& call);

  // The model does not cover these objects. Their commands still pass order on, and the plain host
  // memory that they use is checked.
  void describe(const EnqueueSVMMemcpy& call) { svm_transfer(transfer_of(call)); }
  void describe(const EnqueueSVMMemFill& call) { svm_transfer(transfer_of(call)); }
  void describe(const EnqueueSVMMap& /*call*/) { unmodelled(shared_virtual_memory, Role::map); }
  void describe(const EnqueueSVMUnmap& /*call*/) { unmodelled(shared_virtual_memory, Role::unmap); }
  void describe(const EnqueueSVMMigrateMem& /*call*/) {
    unmodelled(shared_virtual_memory, Role::migrate);
  }
  void describe(const EnqueueSVMFree& call);
  void describe(const OneOf<EnqueueAcquireGLObjects, EnqueueReleaseGLObjects> auto& /*call*/) {
    unmodelled(shared_with_opengl, Role::migrate);
  }
  void describe(
      const OneOf<EnqueueAcquireEGLObjectsKHR, EnqueueReleaseEGLObjectsKHR> auto& /*call*/) {
    unmodelled(shared_with_egl, Role::migrate);
  }

 private:
  void transfer(const Transfer& transfer);
  void svm_transfer(const Transfer& transfer);
  void map(const Map& call, const Transfer& transfer);
  void unmodelled(const char* what, Role role);

  void use(const Transfer& transfer, const Transfer::End& end, Mode mode);
  /// `region` is relative to the object. Leave it out for the whole object.
  void use(cl_mem handle, Mode mode, std::optional<Region> region = {});

  Checker& checker_;
  Command& command_;
};

}  // namespace cltour::check
