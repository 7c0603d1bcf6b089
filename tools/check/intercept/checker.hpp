// All that is known about one process: the model, and which handle is which of its objects.
#pragma once

#include <unistd.h>

#include <list>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "../model/model.hpp"
#include "arguments.hpp"
#include "in_flight.hpp"
#include "journal.hpp"
#include "tools/intercept/inside/hook_sets.hpp"
#include "transfers.hpp"

namespace cltour::check {

struct Checker : Process {
  Checker();

  pid_t process_id = getpid();
  Journal journal;
  Model model{journal};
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
  /// Whether a program's latest build was given options, even empty ones.
  std::unordered_map<cl_program, bool> has_options;
  std::unordered_map<cl_program, Twins> twins;
  std::list<InFlight> in_flight;
  bool uses_svm = false;

  /// The call as one side of a report, with the kernel and the argument that it is about.
  MemoryUse as_party(const Call& call);
  std::size_t context_number(cl_context context);
  std::vector<EventPtr> find_events(cl_uint count, const cl_event* list);
  Argument* find_argument(cl_kernel kernel, cl_uint index);
  /// The argument is SVM, or an extension's pointer like it.
  void set_pointer_argument(cl_kernel kernel, cl_uint index, std::uintptr_t pointer);

 private:
  struct Held {
    JournalHeader::Tally tally{};
    std::optional<ReportId> report;
  };
  void count_held(const Object& object, int change);  // leaks.cpp

  std::unordered_map<const Site*, Held> held_by_site_;
  std::unordered_map<cl_context, std::size_t> contexts_;
};

/// One of the launcher's variables, as it was at first.
const std::string& setting(const char* variable);

/// What the map has for the key, or else null.
template <typename Map>
typename Map::mapped_type lookup(const Map& map, typename Map::key_type key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

/// The event callback that this thread is running, if any, and its event.
inline thread_local Callback* running_callback = nullptr;
inline thread_local cl_event event_of_callback = nullptr;

auto with_checker(const auto& action) {
  return with_process<Checker>(action);
}

constexpr const char* shared_virtual_memory = "shared virtual memory (SVM)";
constexpr const char* shared_with_opengl = "objects shared with OpenGL";
constexpr const char* shared_with_egl = "objects shared with EGL";

/// Names something that the model does not cover in the summary.
inline void not_checked(const std::string& what) {
  with_checker([&](Checker& checker) { checker.journal.not_checked(what); });
}

}  // namespace cltour::check
