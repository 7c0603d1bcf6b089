#include "checker.hpp"

#include "tools/intercept/inside/per_process.hpp"

void cltour::intercept::begin_journal() {
  check::with_checker([](check::Checker&) {});
}

namespace cltour::check {

std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (std::unique_lock lock(mutex, std::try_to_lock); lock) return lock;
  }
  return std::unique_lock(mutex);
}

CheckerLock::CheckerLock() {
  auto& process = PerProcess<Checker>::get();
  checker_ = &process.state;
  lock_ = lock_eagerly(process.mutex);
  holds_checker_lock = true;
}

cl_int note_wait(const Frontier& awaited, cl_int status) {
  with_checker([&](Checker& checker) {
    if (status != CL_SUCCESS) return checker.transfers.give_up_on(&awaited, "a wait that failed");
    checker.model.wait(awaited, running_callback);
    checker.transfers.check_finished();
  });
  return status;
}

std::size_t Checker::context_number(cl_context context) {
  return contexts_.try_emplace(context, contexts_.size() + 1).first->second;
}

Argument* Checker::find_argument(cl_kernel kernel, cl_uint index) {
  const auto found = kernels.find(kernel);
  if (found == kernels.end() || index >= found->second.arguments.size()) return nullptr;
  return &found->second.arguments[index];
}

void Checker::set_pointer_argument(cl_kernel kernel, cl_uint index, std::uintptr_t pointer) {
  // Some devices take any pointer of the host's. How far the kernel goes from it is unknown.
  if (pointer && !transfers.is_shared({pointer, 1})) transfers.share({pointer, 1});
  if (Argument* argument = find_argument(kernel, index)) {
    argument->clear();
    argument->is_set = true;
  }
}

std::vector<EventPtr> Checker::find_events(cl_uint count, const cl_event* list) {
  std::vector<EventPtr> found;
  for (cl_uint i = 0; list && i < count; ++i) {
    if (const EventPtr event = lookup(events, list[i])) {
      found.push_back(event);
    } else if (list[i]) {
      // It may follow any command.
      transfers.give_up_on(nullptr, "a wait for an event that is released or unknown");
      if (!objects.find(list[i])) journal.not_checked("an event that an extension made");
    }
  }
  return found;
}

}  // namespace cltour::check
