// Events: waiting for them, user events and callbacks.
#include <utility>

#include "call.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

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
    Object* object = checker.objects.find(handle);
    if (!object || object->references == 0) checker.events.erase(handle);
    *registration = {};  // Clocks are shared, so they are let go under the lock.
  });
  event_of_callback = outer_event;
  running_callback = outer;
}

}  // namespace

cl_int clWaitForEvents(cl_uint count, const cl_event* list) {
  Call call(__func__);
  Frontier awaited;
  with_checker([&](Checker& checker) {
    for (cl_uint i = 0; list && i < count; ++i) call.uses(checker, list[i], "is waited for");
    awaited.events = checker.find_events(count, list);
    for (const EventPtr& event : awaited.events) {
      const std::size_t context = awaited.events.front()->identity.context;
      if (event->identity.context == context) continue;
      const Identity wait{call.site(checker), 0, 0, context};
      checker.journal.add({Kind::foreign, {event->identity}, {wait}});
    }
    for (const EventPtr& event : awaited.events) {
      if (event->queue) checker.model.flush(*event->queue);
    }
  });
  await_user_events(awaited);
  return note_wait(awaited, call.returned(REAL(clWaitForEvents, count, list)));
}

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  Call call(__func__, {context});
  cl_event event = call.made(REAL(clCreateUserEvent, context, &call.status), status);
  with_checker([&](Checker& checker) {
    if (!event) return;
    checker.events[event] =
        checker.model.add_user_event(call.site(checker), checker.context_number(context));
  });
  return event;
}

// The model goes first: once the runtime has the status, other threads act on it.
cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  Call call(__func__, {handle});
  ++statuses_on_their_way;
  with_checker([&](Checker& checker) {
    const EventPtr event = lookup(checker.events, handle);
    if (!event || status > CL_COMPLETE) return;
    const Frontier let_go{{}, checker.model.set_user_event(event, running_callback)};
    checker.transfers.let_go(let_go.events);
    // Those behind it never run.
    if (status < CL_COMPLETE) checker.transfers.give_up_on(&let_go, "a user event that failed");
    checker.journal.header().unjudged = checker.model.unjudged();
  });
  const cl_int result = REAL(clSetUserEventStatus, handle, status);
  --statuses_on_their_way;
  retry_flushes();
  return call.returned(result);
}

cl_int clSetEventCallback(cl_event handle, cl_int when, EventCallback function, void* data) {
  Call call(__func__, {handle});
  Registration* registration = nullptr;
  with_checker([&](Checker& checker) {
    const EventPtr event = lookup(checker.events, handle);
    if (!event || !function) return;
    registration = new Registration{
        function, data, event,
        checker.model.register_callback(when == CL_COMPLETE ? event : nullptr, running_callback)};
  });
  if (!registration) return call.returned(REAL(clSetEventCallback, handle, when, function, data));

  const cl_int status = REAL(clSetEventCallback, handle, when, run_callback, registration);
  if (status == CL_SUCCESS) return status;
  with_checker([&](Checker& checker) {
    checker.model.end_callback(registration->callback);
    delete registration;
  });
  return call.returned(status);
}
