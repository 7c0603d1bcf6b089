// Faults of Oclgrind 21.10 that would make a right program crash, hang or look wrong under
// --kernels. On any other runtime, these do nothing.
#pragma once

#include <atomic>

#include "checker.hpp"

namespace cltour::check {

struct OclgrindFaults {
  void before(const GetPlatformIDs& call);
  void around(ReleaseContext& call, const PassOn& pass_on);
  void around(Launch& call, const PassOn& pass_on);
};

/// Oclgrind would wait for a user event while it is this thread's turn, so that no other could set
/// it. Call this before anything that makes it run these commands.
void await_user_events(const Frontier& commands);
/// A flush must not wait, since its own thread may be the one to set the event. So it is put off,
/// which gives true, until retry_flushes() follows a user event's status.
bool postpone_flush(cl_command_queue queue, const Frontier& commands);
void retry_flushes();
/// Counts user events that the model has seen set, and the runtime has yet to.
inline std::atomic<int> statuses_on_their_way;

/// Oclgrind keeps its record of which bytes are set when a buffer ends, and applies it to the next.
/// Call this for a new buffer that has no contents.
void mark_as_unset(cl_context context, cl_mem buffer);

}  // namespace cltour::check
