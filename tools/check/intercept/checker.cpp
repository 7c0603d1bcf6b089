#include "checker.hpp"

#include <pthread.h>

namespace cltour::check {
namespace {

// Never destroyed: a program may call OpenCL from its own destructors.
struct Locked {
  std::mutex mutex;
  Checker checker;
};
std::atomic<Locked*> this_process;

}  // namespace

std::pair<Checker&, std::unique_lock<std::mutex>> lock_checker() {
  if (!this_process) {
    static std::mutex starting;
    const std::scoped_lock only_one(starting);
    // A forked child starts afresh, with a journal of its own.
    [[maybe_unused]] static const int hooked =
        pthread_atfork(nullptr, nullptr, [] { this_process = nullptr; });
    if (!this_process) this_process = new Locked;
  }
  Locked& locked = *this_process;
  return {locked.checker, std::unique_lock(locked.mutex)};
}

std::size_t Checker::context_number(cl_context context) {
  return contexts_.try_emplace(context, contexts_.size() + 1).first->second;
}

std::vector<EventPtr> Checker::find_events(cl_uint count, const cl_event* list) {
  std::vector<EventPtr> found;
  for (cl_uint i = 0; list && i < count; ++i) {
    if (const EventPtr* event = events.find(list[i])) {
      found.push_back(*event);
    } else if (list[i]) {
      journal.not_modelled("an event that an extension made, or that was already released");
    }
  }
  return found;
}

}  // namespace cltour::check
