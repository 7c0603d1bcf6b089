// Keeping the events that we hold out of the program's sight, and out of its way.
#include <memory>
#include <utility>

#include "hooks.hpp"

namespace cltour::trace {
namespace {

struct Registration {
  EventCallback function;
  void* data;
};

// The runtime may call back from inside a call. What the callback does is the program's own again.
void CL_CALLBACK run_callback(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<Registration> registration(static_cast<Registration*>(data));
  const InsideRuntime outside(false);
  const std::optional<cl_int> outer_status = std::exchange(callback_status, status);
  registration->function(event, status, registration->data);
  callback_status = outer_status;
}

}  // namespace

// An event that we hold keeps its queue and more alive, so those that can go do so first.
void Timing::release(const Call& call, const PassOn& pass_on, cl_command_queue queue) {
  collect_finished(Sweep::quick, queue);
  time_call(call, pass_on, Activity::set_up);
  collect_finished(Sweep::quick, queue);  // Releasing a queue may wait for it.
}

void Timing::before(const Query& call) {
  constexpr std::array counts = {CL_CONTEXT_REFERENCE_COUNT, CL_MEM_REFERENCE_COUNT,
                                 CL_PROGRAM_REFERENCE_COUNT, CL_KERNEL_REFERENCE_COUNT};
  if (std::ranges::count(counts, static_cast<int>(call.what))) collect_before_counting();
}

void Timing::around(GetEventInfo& call, const PassOn& pass_on) {
  auto* queue = call.what == CL_EVENT_REFERENCE_COUNT ? queue_behind(call.event) : nullptr;
  if (queue) collect_before_counting(queue);
  pass_on();
  if (!call.has_answer()) return;
  if (call.what == CL_EVENT_COMMAND_EXECUTION_STATUS && call.answer<cl_int>() == CL_COMPLETE)
    collect_finished(Sweep::quick, queue_behind(call.event));
  if (!queue) return;
  with_tracer([&](Tracer& tracer) {
    const auto backlog = tracer.backlogs.find(queue);
    if (backlog == tracer.backlogs.end()) return;
    const std::list<Command>& held = backlog->second.commands;
    if (std::ranges::find(held.rbegin(), held.rend(), call.event, &Command::event) != held.rend())
      --call.answer<cl_uint>();
  });
}

void Timing::around(SetEventCallback& call, const PassOn& pass_on) {
  if (!call.pfn_notify) return pass_on();
  auto* registration = new Registration{call.pfn_notify, call.user_data};
  call.pfn_notify = run_callback;
  call.user_data = registration;
  pass_on();
  if (call.status != CL_SUCCESS) delete registration;
}

}  // namespace cltour::trace
