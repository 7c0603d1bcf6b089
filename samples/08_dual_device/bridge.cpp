#include <memory>

#include "dual_device.hpp"

namespace {

// This may run on any thread. It must not block, and it must not throw.
void CL_CALLBACK pass_status_on(cl_event /*finished*/, cl_int status, void* data) {
  const std::unique_ptr<cl::UserEvent> stand_in(static_cast<cl::UserEvent*>(data));
  clSetUserEventStatus(stand_in->get(), status);
}

}  // namespace

cl::UserEvent bridge(cl::Event event, const cl::Context& context) {
  cl::UserEvent stand_in(context);
  // The callback may run at any time from now on, so it gets a reference of its own.
  event.setCallback(CL_COMPLETE, pass_status_on, new cl::UserEvent(stand_in));
  return stand_in;
}
