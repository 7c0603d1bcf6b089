// Retaining and releasing objects.
#include "call.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

using DestructorCallback = void(CL_CALLBACK*)(cl_mem, void*);

// These two go before the runtime's own call: after a release, another thread may be given the
// same handle.
Call retaining(std::string_view name, Handle handle) {
  Call call(name);
  with_checker([&](Checker& checker) {
    call.uses(checker, handle, "is retained");
    checker.objects.retain(handle);
  });
  return call;
}

Call releasing(std::string_view name, Handle handle,
               const std::function<void(Checker&)>& forget = {}) {
  Call call(name);
  with_checker([&](Checker& checker) {
    call.uses(checker, handle, "is released again");
    Object* released = checker.objects.release(handle);
    if (released) released->released_at = call.site(checker);
    if (released && forget) forget(checker);
  });
  return call;
}

// Its mappings end with it. Its host memory may next be another buffer's.
void forget_memory(Checker& checker, cl_mem handle) {
  const std::shared_ptr<MemoryObject> object = lookup(checker.memory, handle);
  if (!object) return;
  for (const auto& [pointer, mapped] : object->mapped) {
    object->storage->close_mapping(mapped.event->identity.number, mapped.access.region);
    if (object->storage != checker.host_memory)
      checker.transfers.before_free(mapped_bytes(pointer, mapped.access), nullptr);
  }
  checker.transfers.take_back(object->memory);
  if (object->is_given_up) checker.transfers.unshare(object->memory.base);
  checker.memory.erase(handle);
}

struct Destruction {
  DestructorCallback function;
  void* data;
  std::shared_ptr<MemoryObject> object;
};

// The runtime destroys a memory object only when every command that uses it is complete.
void CL_CALLBACK run_destructor(cl_mem handle, void* data) {
  const std::unique_ptr<Destruction> destruction(static_cast<Destruction*>(data));
  const InsideRuntime outside(false);
  with_checker([&](Checker& checker) {
    if (const auto object = std::move(destruction->object))
      checker.model.destroyed(*object->storage, object->memory);
    checker.transfers.check_finished();
  });
  destruction->function(handle, destruction->data);
}

}  // namespace

cl_int clRetainContext(cl_context context) {
  return retaining(__func__, context).returned(REAL(clRetainContext, context));
}

cl_int clReleaseContext(cl_context context) {
  Call call = releasing(__func__, context);
  if (context && oclgrind_needs_contexts()) return CL_SUCCESS;
  return call.returned(REAL(clReleaseContext, context));
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return retaining(__func__, queue).returned(REAL(clRetainCommandQueue, queue));
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  Frontier left;
  with_checker([&](Checker& checker) {
    if (Queue* known = lookup(checker.queues, queue)) checker.model.flush(*known);
  });
  Call call = releasing(__func__, queue, [&](Checker& checker) {
    if (const Queue* known = lookup(checker.queues, queue)) left.events = known->everything.events;
  });
  await_user_events(left);
  return call.returned(REAL(clReleaseCommandQueue, queue));
}

cl_int clRetainMemObject(cl_mem memory) {
  return retaining(__func__, memory).returned(REAL(clRetainMemObject, memory));
}

cl_int clReleaseMemObject(cl_mem memory) {
  return releasing(__func__, memory, [&](Checker& checker) { forget_memory(checker, memory); })
      .returned(REAL(clReleaseMemObject, memory));
}

cl_int clRetainSampler(cl_sampler sampler) {
  return retaining(__func__, sampler).returned(REAL(clRetainSampler, sampler));
}

cl_int clReleaseSampler(cl_sampler sampler) {
  return releasing(__func__, sampler).returned(REAL(clReleaseSampler, sampler));
}

cl_int clRetainProgram(cl_program program) {
  return retaining(__func__, program).returned(REAL(clRetainProgram, program));
}

cl_int clReleaseProgram(cl_program program) {
  return releasing(__func__, program, [&](Checker& checker) { checker.new_kernels.erase(program); })
      .returned(REAL(clReleaseProgram, program));
}

cl_int clRetainKernel(cl_kernel kernel) {
  return retaining(__func__, kernel).returned(REAL(clRetainKernel, kernel));
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return releasing(__func__, kernel, [&](Checker& checker) { checker.kernels.erase(kernel); })
      .returned(REAL(clReleaseKernel, kernel));
}

cl_int clRetainEvent(cl_event event) {
  return retaining(__func__, event).returned(REAL(clRetainEvent, event));
}

cl_int clReleaseEvent(cl_event event) {
  return releasing(__func__, event, [&](Checker& checker) { checker.events.erase(event); })
      .returned(REAL(clReleaseEvent, event));
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, DestructorCallback function, void* data) {
  Call call(__func__, {memory});
  if (!function || inside_runtime)
    return call.returned(REAL(clSetMemObjectDestructorCallback, memory, function, data));
  auto* destruction = new Destruction{function, data};
  with_checker([&](Checker& checker) { destruction->object = lookup(checker.memory, memory); });
  const cl_int status = REAL(clSetMemObjectDestructorCallback, memory, run_destructor, destruction);
  if (status != CL_SUCCESS) delete destruction;
  return call.returned(status);
}
