// Events: waiting for them, user events and callbacks.
#include <utility>

#include "checker.hpp"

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
  const bool was_inside = std::exchange(inside_runtime, false);
  Callback* const outer = std::exchange(running_callback, &registration->callback);
  with_checker([&](Checker& checker) {
    checker.model.begin_callback(registration->callback);
    // The callback may use the event, even if the program has released it.
    checker.events.find(handle) ? checker.events.count(handle, 1)
                                : checker.events.add(handle, registration->event);
  });

  registration->function(handle, status, registration->data);

  with_checker([&](Checker& checker) {
    checker.model.end_callback(registration->callback);
    // Unless the handle has been reused meanwhile.
    const EventPtr* event = checker.events.find(handle);
    if (event && *event == registration->event) checker.events.count(handle, -1);
    *registration = {};  // Clocks are shared, so they are let go under the lock.
  });
  running_callback = outer;
  inside_runtime = was_inside;
}

}  // namespace

cl_int clRetainEvent(cl_event event) {
  with_checker([&](Checker& checker) { checker.events.count(event, 1); });
  return REAL(clRetainEvent, event);
}

cl_int clReleaseEvent(cl_event event) {
  with_checker([&](Checker& checker) { checker.events.count(event, -1); });
  return REAL(clReleaseEvent, event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* list) {
  Frontier awaited;
  with_checker([&](Checker& checker) {
    awaited.events = checker.find_events(count, list);
    for (const EventPtr& event : awaited.events) {
      const std::size_t context = awaited.events.front()->identity.context;
      if (event->identity.context == context) continue;
      const Identity wait{checker.site(site_of("clWaitForEvents")), 0, 0, context};
      checker.journal.add({Kind::foreign, {event->identity}, {wait}});
    }
    for (const EventPtr& event : awaited.events) {
      if (event->queue) checker.model.flush(*event->queue);
    }
  });
  const cl_int status = REAL(clWaitForEvents, count, list);
  if (status == CL_SUCCESS)
    with_checker([&](Checker& checker) { checker.model.wait(awaited, running_callback); });
  return status;
}

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  cl_event event = REAL(clCreateUserEvent, context, status);
  const Site site = site_of(__func__);
  with_checker([&](Checker& checker) {
    if (event)
      checker.events.add(
          event, checker.model.add_user_event(checker.site(site), checker.context_number(context)));
  });
  return event;
}

// The model goes first: once the runtime has the status, other threads act on it.
cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  with_checker([&](Checker& checker) {
    const EventPtr* event = checker.events.find(handle);
    if (event && status <= CL_COMPLETE) checker.model.set_user_event(*event, running_callback);
    checker.journal.set_unjudged(checker.model.unjudged());
  });
  return REAL(clSetUserEventStatus, handle, status);
}

cl_int clSetEventCallback(cl_event handle, cl_int when, EventCallback function, void* data) {
  Registration* registration = nullptr;
  with_checker([&](Checker& checker) {
    const EventPtr* event = checker.events.find(handle);
    if (!event || !function) return;
    registration = new Registration{
        function, data, *event,
        checker.model.register_callback(when == CL_COMPLETE ? *event : nullptr, running_callback)};
  });
  if (!registration) return REAL(clSetEventCallback, handle, when, function, data);

  const cl_int status = REAL(clSetEventCallback, handle, when, run_callback, registration);
  if (status == CL_SUCCESS) return status;
  with_checker([&](Checker& checker) {
    checker.model.end_callback(registration->callback);
    delete registration;
  });
  return status;
}
