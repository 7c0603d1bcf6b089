#include "enqueue.hpp"

namespace cltour::check {

void Recorder::object(cl_mem handle, Mode mode, std::optional<Region> region) {
  const MemoryObject* found = checker.memory.find(handle);
  if (!found) {
    if (handle) checker.journal.not_modelled("a memory object that an extension made");
    return;
  }
  Region bytes = region.value_or(Region{0, found->memory.size});
  bytes.start += found->memory.base;
  command.accesses.push_back({found->storage, found->memory, bytes, mode});
}

void Recorder::host(const void* pointer, Mode mode, Region region) {
  region.start += reinterpret_cast<std::uintptr_t>(pointer);
  command.accesses.push_back({checker.host_memory, {}, region, mode});
}

void Recorder::kernel(cl_kernel handle) {
  const auto found = checker.kernels.find(handle);
  if (found == checker.kernels.end())
    return checker.journal.not_modelled("a kernel that an extension made");
  const Kernel& known = found->second;
  site.kernel = checker.keep(known.name);
  for (const Kernel::Argument& argument : known.arguments) {
    if (argument.access) command.accesses.push_back(*argument.access);
    if (argument.access && !argument.described) {
      checker.journal.not_modelled(
          "kernel " + known.name +
          " has no argument information, as when it is loaded as a binary, so const is unknown");
    }
  }
}

cl_int enqueue(const Enqueue& call, const std::function<void(Recorder&)>& describe,
               const std::function<cl_int()>& pass_on,
               const std::function<void(Checker&, const EventPtr&)>& accepted) {
  const Site site = site_of(call.call);
  Command command;
  std::vector<std::size_t> tickets;
  with_checker([&](Checker& checker) {
    const auto queue = checker.queues.find(call.queue);
    if (queue == checker.queues.end()) {
      if (call.queue) checker.journal.not_modelled("a queue that an extension made");
      return;
    }
    Recorder recorder{checker,
                      site,
                      {nullptr, queue->second, call.role, call.blocking != CL_FALSE,
                       checker.find_events(call.wait_count, call.waits)}};
    describe(recorder);
    command = std::move(recorder.command);
    command.site = checker.site(recorder.site);
    tickets = checker.model.foresee(command);
  });

  const cl_int status = pass_on();
  if (!command.queue) return status;

  with_checker([&](Checker& checker) {
    for (const std::size_t ticket : tickets) checker.journal.withdraw(ticket);
    if (status != CL_SUCCESS) return;
    std::vector<Number> waits;
    for (std::size_t i = 0; i < std::min<std::size_t>(command.waits.size(), 8); ++i) {
      waits.push_back(command.waits[i]->identity.number);
    }
    const EventPtr event = checker.model.enqueue(std::move(command), running_callback);
    checker.journal.saw_command(event->identity, std::move(waits));
    checker.journal.set_unjudged(checker.model.unjudged());
    if (call.event) checker.events.add(*call.event, event);
    if (accepted) accepted(checker, event);
  });
  return status;
}

}  // namespace cltour::check
