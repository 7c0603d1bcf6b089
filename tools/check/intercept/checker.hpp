// All that is known about one process: the model, and which handle is which of its objects.
#pragma once

#include <unistd.h>

#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "../model/model.hpp"
#include "arguments.hpp"
#include "journal.hpp"
#include "objects.hpp"
#include "tools/intercept/inside/opencl.hpp"
#include "tools/intercept/inside/sites.hpp"
#include "transfers.hpp"

namespace cltour::check {

struct Checker {
  pid_t process_id = getpid();
  Journal journal;
  Sites sites;
  Model model{journal};
  Objects objects{journal};
  Transfers transfers{journal, model};
  std::shared_ptr<Storage> host_memory = std::make_shared<Storage>();
  std::unordered_map<cl_command_queue, Queue*> queues;
  // An entry of these three goes with the program's last reference.
  std::unordered_map<cl_kernel, Kernel> kernels;
  std::unordered_map<cl_mem, std::shared_ptr<MemoryObject>> memory;
  std::unordered_map<cl_event, EventPtr> events;
  std::size_t memory_objects_made = 0;
  std::unordered_map<std::uintptr_t, cl_command_queue> command_buffers;
  /// Each kernel of a program as it is when new, once one has been made from the latest build.
  std::unordered_map<cl_program, std::map<std::string, Kernel>> new_kernels;

  std::size_t context_number(cl_context context);
  std::vector<EventPtr> find_events(cl_uint count, const cl_event* list);
  Argument* find_argument(cl_kernel kernel, cl_uint index);
  /// The argument is SVM, or an extension's pointer like it.
  void set_pointer_argument(cl_kernel kernel, cl_uint index, std::uintptr_t pointer);

 private:
  std::unordered_map<cl_context, std::size_t> contexts_;
};

/// What the map has for the key, or else null.
template <typename Map>
typename Map::mapped_type lookup(const Map& map, typename Map::key_type key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

/// The event callback that this thread is running, if any, and its event.
inline thread_local Callback* running_callback = nullptr;
inline thread_local cl_event event_of_callback = nullptr;

inline thread_local bool holds_checker_lock = false;

/// Tries for a while before it sleeps. Our locks are held for less time than waking a thread takes.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex);

class CheckerLock {
 public:
  CheckerLock();
  ~CheckerLock() { holds_checker_lock = false; }
  Checker& checker() { return *checker_; }

 private:
  Checker* checker_;
  std::unique_lock<std::mutex> lock_;
};

/// Runs `action` under the lock. It must not call the runtime, whose threads may be waiting for
/// that lock in a callback.
template <typename Action>
void with_checker(Action action) {
  if (!inside_runtime) action(CheckerLock().checker());
}

/// The caller has waited for these commands, with this result, which is returned.
cl_int note_wait(const Frontier& awaited, cl_int status);

/// Names something that the model does not cover in the summary.
inline void not_checked(const std::string& what) {
  with_checker([&](Checker& checker) { checker.journal.not_checked(what); });
}

}  // namespace cltour::check
