// What all the clEnqueue calls have in common.
#pragma once

#include "call.hpp"

namespace cltour::check {

/// Builds the model's command from the arguments of a call.
struct Recorder {
  Checker& checker;
  Call& call;
  Command& command;

  /// `region` is relative to the object. Leave it out for the whole object.
  void object(cl_mem handle, Mode mode, std::optional<Region> region = {});
  void pixels(cl_mem image, Mode mode, const size_t* origin, const size_t* size);
  void host(const void* pointer, Mode mode, Region region);
  void kernel(cl_kernel handle);
};

struct Enqueue {
  std::string_view call;
  cl_command_queue queue;
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
  Role role = Role::work;
  Diagnosis diagnose;  ///< For causes that the wait list and the bytes used do not show.
};

/// Describes the command, passes the call on, and gives the command to the model if the runtime
/// took it. `accepted` then runs under the lock.
cl_int enqueue(const Enqueue& call, const std::function<void(Recorder&)>& describe,
               const std::function<cl_int()>& pass_on,
               const std::function<void(Checker&, const EventPtr&)>& accepted);

/// The same. It spares each command the heap copies that std::function makes of large lambdas.
cl_int enqueue(const Enqueue& call, const auto& describe, const auto& pass_on) {
  return enqueue(call, std::cref(describe), std::cref(pass_on), {});
}

/// For each call that makes a queue.
cl_command_queue adopt_queue(Call& call, cl_command_queue queue, cl_int* status,
                             cl_context context);

#define PASS_ON(...) [&] { return REAL(__VA_ARGS__); }

/// For a command that touches no memory that we know.
inline void nothing(Recorder& /*recorder*/) {}

}  // namespace cltour::check
