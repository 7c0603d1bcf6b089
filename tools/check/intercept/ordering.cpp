#include <utility>

#include "hooks.hpp"
#include "oclgrind_faults.hpp"

namespace cltour::check {
namespace {

struct Registration {
  EventCallback function;
  void* data;
  EventPtr event;
  Callback callback;
};

void CL_CALLBACK run_callback(cl_event handle, cl_int status, void* data) {
  const std::unique_ptr<Registration> registration(static_cast<Registration*>(data));
  const InsideRuntime outside(false);
  Callback* const outer = std::exchange(running_callback, &registration->callback);
  cl_event outer_event = std::exchange(event_of_callback, handle);
  with_checker([&](Checker& checker) {
    checker.model.begin_callback(registration->callback);
    checker.transfers.check_finished();
    // The callback may use the event, even if the program has released it.
    checker.events[handle] = registration->event;
  });

  registration->function(handle, status, registration->data);

  with_checker([&](Checker& checker) {
    checker.model.end_callback(registration->callback);
    if (!checker.objects.is_held(handle)) checker.events.erase(handle);
    *registration = {};  // Clocks are shared, so they are let go under the lock.
  });
  event_of_callback = outer_event;
  running_callback = outer;
}

// Returns what the queue holds now. Another thread may add to it while this one waits.
Frontier note_flush(cl_command_queue handle) {
  return with_checker([&](Checker& checker) {
    Queue* queue = lookup(checker.queues, handle);
    if (queue) checker.model.flush(*queue);
    return queue ? queue->everything : Frontier();
  });
}

// This orders nothing, but the command and those before it are done with the host's memory.
void note_seen_complete(cl_event handle) {
  with_checker([&](Checker& checker) {
    if (const EventPtr event = lookup(checker.events, handle)) checker.model.seen_complete(*event);
    checker.transfers.check_finished();
  });
}

}  // namespace

void adopt_queue(cl_command_queue handle) {
  with_checker([&](Checker& checker) {
    const QueueState& state = *checker.objects.find(handle);
    if (state.is_on_device) checker.journal.not_checked("kernels that other kernels enqueue");
    checker.queues[handle] =
        checker.model.add_queue(checker.context_number(state.context), state.in_order);
  });
}

void Ordering::after(const Create<cl_command_queue>& call) {
  if (call.result) adopt_queue(call.result);
}

void Ordering::before(const ReleaseCommandQueue& call) {
  with_checker([&](Checker& checker) {
    Queue* queue = lookup(checker.queues, call.object);
    if (!queue) return;
    checker.model.flush(*queue);
    if (checker.objects.is_released(call.object)) awaited_.events = queue->everything.events;
  });
  await_user_events(awaited_);
}

void Ordering::around(Flush& call, const PassOn& pass_on) {
  if (!postpone_flush(call.command_queue, note_flush(call.command_queue))) pass_on();
}

void Ordering::before(const Finish& call) {
  awaited_ = note_flush(call.command_queue);
  await_user_events(awaited_);
}

void Ordering::before(const WaitForEvents& call) {
  with_checker([&](Checker& checker) {
    awaited_.events = checker.find_events(call.num_events, call.event_list);
    for (const EventPtr& event : awaited_.events) {
      if (event->queue) checker.model.flush(*event->queue);
      const std::size_t context = awaited_.events.front()->identity.context;
      if (event->identity.context == context) continue;
      const Identity wait{checker.sites.here(call.name), 0, 0, context};
      checker.journal.add({Kind::foreign, {event->identity}, {wait}});
    }
  });
  await_user_events(awaited_);
}

void Ordering::note_wait(cl_int status) {
  with_checker([&](Checker& checker) {
    if (status != CL_SUCCESS) return checker.transfers.give_up_on(&awaited_, "a wait that failed");
    checker.model.wait(awaited_, running_callback);
    checker.transfers.check_finished();
  });
}

void Ordering::after(const CreateUserEvent& call) {
  if (!call.result) return;
  with_checker([&](Checker& checker) {
    checker.events[call.result] = checker.model.add_user_event(
        checker.objects.find(call.result)->made_at, checker.context_number(call.context));
  });
}

// The model goes first: once the runtime has the status, other threads act on it.
void Ordering::before(const SetUserEventStatus& call) {
  ++statuses_on_their_way;
  with_checker([&](Checker& checker) {
    const EventPtr event = lookup(checker.events, call.event);
    if (!event || call.execution_status > CL_COMPLETE) return;
    const Frontier let_go{{}, checker.model.set_user_event(event, running_callback)};
    checker.transfers.let_go(let_go.events);
    // Those behind it never run.
    if (call.execution_status < CL_COMPLETE)
      checker.transfers.give_up_on(&let_go, "a user event that failed");
    checker.journal.header().unjudged = checker.model.unjudged();
  });
}

void Ordering::after(const SetUserEventStatus& /*call*/) {
  --statuses_on_their_way;
  retry_flushes();
}

void Ordering::around(SetEventCallback& call, const PassOn& pass_on) {
  Registration* registration = nullptr;
  with_checker([&](Checker& checker) {
    const EventPtr event = lookup(checker.events, call.event);
    if (!event || !call.pfn_notify) return;
    const EventPtr follows = call.command_exec_callback_type == CL_COMPLETE ? event : nullptr;
    registration = new Registration{call.pfn_notify, call.user_data, event,
                                    checker.model.register_callback(follows, running_callback)};
  });
  if (!registration) return pass_on();

  call.pfn_notify = run_callback;
  call.user_data = registration;
  pass_on();
  if (call.status == CL_SUCCESS) return;
  with_checker([&](Checker& checker) {
    checker.model.end_callback(registration->callback);
    delete registration;
  });
}

void Ordering::after(const GetEventInfo& call) {
  if (call.has_answer() && call.what == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      call.answer<cl_int>() <= CL_COMPLETE)
    note_seen_complete(call.event);
}

void Ordering::after(const GetEventProfilingInfo& call) {
  if (call.status == CL_SUCCESS && call.what == CL_PROFILING_COMMAND_END)
    note_seen_complete(call.event);
}

void Ordering::before(const ReleaseEvent& call) {
  with_checker([&](Checker& checker) {
    if (checker.objects.is_released(call.object)) checker.events.erase(call.object);
  });
}

}  // namespace cltour::check
