// All that is known about one process: the model, and which handle is which of its objects.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>

#include "../model/model.hpp"
#include "journal.hpp"
#include "opencl.hpp"

namespace cltour::check {

/// Objects by handle, for as long as the program holds a reference. A handle may then be reused.
template <typename Handle, typename Object>
class Handles {
 public:
  void add(Handle handle, Object object) { entries_[handle] = {std::move(object), 1}; }
  Object* find(Handle handle) {
    const auto entry = entries_.find(handle);
    return entry == entries_.end() ? nullptr : &entry->second.first;
  }
  int references(Handle handle) const { return entries_.at(handle).second; }
  void count(Handle handle, int change) {
    const auto entry = entries_.find(handle);
    if (entry != entries_.end() && (entry->second.second += change) == 0) entries_.erase(entry);
  }

 private:
  std::unordered_map<Handle, std::pair<Object, int>> entries_;
};

struct MemoryObject {
  struct Mapped {
    Access access;
    EventPtr event;
  };

  std::shared_ptr<Storage> storage;
  Memory memory;
  bool read_only = false;
  std::multimap<void*, Mapped> mapped;  ///< By the pointer that the map returned.
};

struct Kernel {
  struct Argument {
    std::string name;
    bool described = false;  ///< Whether the runtime gave the next two facts.
    bool takes_memory = true;
    bool is_const = false;
    std::optional<Access> access;
  };

  std::string name;
  std::vector<Argument> arguments;
};

struct Checker {
  Journal journal;
  Model model{journal};
  std::shared_ptr<Storage> host_memory = std::make_shared<Storage>();
  std::unordered_map<cl_command_queue, Queue*> queues;
  std::unordered_map<cl_kernel, Kernel> kernels;
  Handles<cl_mem, MemoryObject> memory;
  Handles<cl_event, EventPtr> events;
  std::size_t memory_objects_made = 0;

  std::size_t context_number(cl_context context);
  const Site* site(const Site& wanted) { return &*sites_.insert(wanted).first; }
  /// A copy of the text that lasts, at one address for equal texts.
  std::string_view keep(const std::string& text) { return *texts_.insert(text).first; }
  std::vector<EventPtr> find_events(cl_uint count, const cl_event* list);

 private:
  std::unordered_map<cl_context, std::size_t> contexts_;
  std::set<Site> sites_;
  std::set<std::string> texts_;
};

/// The callback that this thread is running, if any.
inline thread_local Callback* running_callback = nullptr;

/// The call and the return addresses that lead to it.
Site site_of(std::string_view call);

std::pair<Checker&, std::unique_lock<std::mutex>> lock_checker();

/// Runs `action` under the lock. It must not call the runtime, whose threads may be waiting for
/// that lock in a callback.
template <typename Action>
void with_checker(Action action) {
  if (!inside_runtime) action(lock_checker().first);
}

/// Names something that the model does not cover in the summary.
inline void not_modelled(const std::string& what) {
  with_checker([&](Checker& checker) { checker.journal.not_modelled(what); });
}

}  // namespace cltour::check
