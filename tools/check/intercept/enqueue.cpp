#include "enqueue.hpp"

#include <fmt/format.h>

#include "oclgrind_faults.hpp"

namespace cltour::check {
namespace {

Cause why_wait_list_refused(const Enqueue& call) {
  if ((call.wait_count == 0) != (call.waits == nullptr)) {
    return {fmt::format("the wait list is {}null, and its length is {}", call.waits ? "not " : "",
                        call.wait_count),
            "pass null and 0 for an empty list, and otherwise the events and their number."};
  }
  for (cl_uint i = 0; i < call.wait_count; ++i) {
    if (call.waits[i]) continue;
    return {fmt::format("event {} of the wait list is null", i),
            "check that the command which should have filled it was enqueued, and succeeded."};
  }
  return {};
}

Cause why_command_failed(cl_int status, const Enqueue& call, const Command& command) {
  if (status == CL_INVALID_EVENT_WAIT_LIST) return why_wait_list_refused(call);
  const Cause cause = call.diagnose ? call.diagnose(status) : Cause{};
  return cause.what.empty() ? why_transfer_failed(status, command.accesses) : cause;
}

Frontier all_before(const Command& command) {
  Frontier before = command.queue->everything;
  before.events.insert(before.events.end(), command.waits.begin(), command.waits.end());
  return before;
}

void note_refused(Checker& checker, const Command& command, cl_int status) {
  // The failure is reported. That its output is then unwritten would only repeat it.
  for (const Access& access : command.accesses) {
    if (access.mode != Mode::read && status != CL_INVALID_VALUE)
      access.storage->unwritten.write(access.region);
  }
  if (!command.blocking || status == CL_INVALID_VALUE) return;
  const Frontier awaited = all_before(command);
  checker.transfers.give_up_on(&awaited, "a blocking call that failed");
}

EventPtr note_accepted(Checker& checker, Command command) {
  Journal::Waits waits{};
  for (std::size_t i = 0; i < std::min(command.waits.size(), waits.size()); ++i)
    waits[i] = command.waits[i]->identity.number;
  std::vector<Access> on_host;
  for (const Access& access : command.accesses) {
    if (access.storage == checker.host_memory && !command.blocking) on_host.push_back(access);
  }

  const Role role = command.role;
  EventPtr event = checker.model.enqueue(std::move(command), running_callback);
  checker.journal.saw_command(event->identity, waits);
  checker.journal.header().unjudged = checker.model.unjudged();
  if (event->identity.blocking) checker.transfers.check_finished();
  for (const Access& access : on_host) checker.transfers.watch(*event, access, role);
  return event;
}

}  // namespace

void Recorder::object(cl_mem handle, Mode mode, std::optional<Region> region) {
  call.uses(checker, handle);
  const std::shared_ptr<MemoryObject> found = lookup(checker.memory, handle);
  if (!found) {
    if (const Object* known = checker.objects.find(handle); known && known->references > 0)
      checker.journal.not_checked("a memory object that an extension made");
    return;
  }
  Region bytes = region.value_or(Region{0, found->memory.size});
  if (mode != Mode::read && command.role != Role::migrate) found->whole().is_written_by_host = true;
  bytes.start += found->memory.base;
  command.accesses.push_back({found->storage, found->memory, bytes, mode});
}

void Recorder::pixels(cl_mem image, Mode mode, const size_t* origin, const size_t* size) {
  const std::shared_ptr<MemoryObject> found = lookup(checker.memory, image);
  const bool has_layout = found && found->layout.row_pitch > 0;
  object(image, mode, has_layout ? std::optional(found->box(origin, size)) : std::nullopt);
}

void Recorder::host(const void* pointer, Mode mode, Region region) {
  region.start += reinterpret_cast<std::uintptr_t>(pointer);
  command.accesses.push_back({checker.host_memory, {}, region, mode});
}

void Recorder::kernel(cl_kernel handle) {
  call.uses(checker, handle);
  const auto found = checker.kernels.find(handle);
  if (found == checker.kernels.end()) {
    if (handle && !checker.objects.find(handle))
      checker.journal.not_checked("a kernel that an extension made");
    return;
  }
  const Kernel& known = found->second;
  call.kernel = known.name;
  command.site = call.site(checker);
  check_launch(known, command.site, checker.journal);
  for (const Argument& argument : known.arguments) {
    if (argument.access) command.accesses.push_back(*argument.access);
    if (argument.access && argument.takes == Argument::Takes::unknown) {
      checker.journal.not_checked(
          fmt::format("kernel {} has no argument information, as when it is loaded as a binary, so "
                      "const is unknown",
                      known.name));
    } else if (argument.access && argument.use == PointerUse::unknown &&
               !argument.access->is_declared) {
      checker.journal.not_checked(
          fmt::format("whether kernel {} writes the read-only memory of its argument {}",
                      known.name, argument.name));
    }
  }
}

cl_int enqueue(const Enqueue& call, const std::function<void(Recorder&)>& describe,
               const std::function<cl_int()>& pass_on,
               const std::function<void(Checker&, const EventPtr&)>& accepted) {
  Call checked(call.call);
  Command command;
  std::vector<std::size_t> tickets;
  Frontier awaited;
  with_checker([&](Checker& checker) {
    checked.uses(checker, call.queue);
    for (cl_uint i = 0; call.waits && i < call.wait_count; ++i)
      checked.uses(checker, call.waits[i], "is waited for");
    Queue* queue = lookup(checker.queues, call.queue);
    if (!queue) {
      if (call.queue) checker.journal.not_checked("a queue that an extension made");
      // It may wait for any command.
      if (call.blocking) checker.transfers.give_up_on(nullptr, "a call on an unknown queue");
      return;
    }
    command = {nullptr, queue, call.role, call.blocking != CL_FALSE,
               checker.find_events(call.wait_count, call.waits)};
    command.has_event = call.event != nullptr;
    command.accesses.reserve(4);
    Recorder recorder{checker, checked, command};
    describe(recorder);
    if (!command.site) command.site = checked.site(checker);
    tickets = checker.model.foresee(command);
    for (const Access& access : command.accesses) {
      if (access.storage != checker.host_memory) continue;
      if (command.role != Role::unmap) checker.transfers.check_lent(command.site, access);
      if (access.mode != Mode::read) checker.transfers.before_command_writes(access.region);
    }
    if (command.blocking && checker.model.unjudged() + command.waits.size() > 0)
      awaited.events = all_before(command).events;
  });
  if (call.blocking) await_user_events(awaited);

  const cl_int status = checked.returned(
      pass_on(), [&](cl_int failure) { return why_command_failed(failure, call, command); });

  with_checker([&](Checker& checker) {
    for (const std::size_t ticket : tickets) checker.journal.withdraw(ticket);
    if (status == CL_SUCCESS && call.event)
      checker.objects.add(*call.event, command.site ? command.site : checked.site(checker));
    if (!command.queue) return;
    if (status == CL_SUCCESS) {
      const EventPtr event = note_accepted(checker, std::move(command));
      if (call.event) checker.events[*call.event] = event;
      if (accepted) accepted(checker, event);
    } else {
      note_refused(checker, command, status);
    }
    awaited = {};
    command = {};  // Clocks are shared, so they are let go under the lock.
  });
  return status;
}

}  // namespace cltour::check
