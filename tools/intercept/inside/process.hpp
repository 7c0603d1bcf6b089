// All that a tool knows about the process that it is in, and the one lock for it.
#pragma once

#include <atomic>
#include <mutex>

#include "objects.hpp"
#include "sites.hpp"

namespace cltour::intercept {

/// Each tool derives its own state from this. It is never destroyed: a program may call OpenCL from
/// its own destructors. A forked child starts afresh, with a journal of its own.
struct Process {
  std::mutex mutex;
  Sites sites;
  Objects objects;
};

/// Each tool defines this. It begins the journal, which shows the launcher that calls can be seen.
Process* make_process();

/// Null until this_process() has made it.
inline std::atomic<Process*> process_if_made;
Process& this_process();

inline thread_local bool holds_process_lock = false;

/// False in the runtime's calls to itself, and in a signal handler that has interrupted a hook,
/// such as one that calls exit().
inline bool is_the_programs_turn() {
  return !inside_runtime && !holds_process_lock;
}

/// Tries for a while before it sleeps. Our locks are held for less time than waking a thread takes.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex);

/// Runs `action` under the lock. It must not call the runtime, whose threads may be waiting for
/// that lock in a callback.
template <typename State = Process>
auto with_process(const auto& action) {
  Process& process = this_process();
  struct Flag {
    Flag() { holds_process_lock = true; }
    ~Flag() { holds_process_lock = false; }
  } const flag;
  const auto lock = lock_eagerly(process.mutex);
  return action(static_cast<State&>(process));
}

}  // namespace cltour::intercept
