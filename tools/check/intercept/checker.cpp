#include "checker.hpp"

#include <link.h>
#include <pthread.h>
#include <unwind.h>

namespace cltour::check {
namespace {

// Never destroyed: a program may call OpenCL from its own destructors.
struct Locked {
  std::mutex mutex;
  Checker checker;
};
std::atomic<Locked*> this_process;

// The linker marks where this library starts and where its code ends.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

struct Walk {
  Site site;
  std::size_t depth = 0;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  const auto address = _Unwind_GetIP(frame);
  const bool ours = address >= reinterpret_cast<_Unwind_Ptr>(__ehdr_start) &&
                    address < reinterpret_cast<_Unwind_Ptr>(__etext);
  if (!ours) walk.site.frames[walk.depth++] = reinterpret_cast<void*>(address);
  return walk.depth < walk.site.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

Site site_of(std::string_view call) {
  Walk walk{{call}};
  _Unwind_Backtrace(add_frame, &walk);
  return walk.site;
}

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
