#include "commands.hpp"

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

void Commands::prepare(const Enqueue& call, const std::function<void(Recorder&)>& describe) {
  with_checker([&](Checker& checker) {
    Queue* queue = lookup(checker.queues, call.queue);
    if (!queue) {
      if (call.queue) checker.journal.not_checked("a queue that an extension made");
      // It may wait for any command.
      if (call.blocking) checker.transfers.give_up_on(nullptr, "a call on an unknown queue");
      return;
    }
    command_ = {nullptr, queue, Role::work, call.blocking != CL_FALSE,
                checker.find_events(call.wait_count, call.waits)};
    command_.has_event = call.event != nullptr;
    command_.accesses.reserve(4);
    Recorder recorder(checker, command_);
    describe(recorder);
    if (!command_.site) command_.site = checker.sites.here(call.name);
    if (command_.role == Role::map && !command_.accesses.empty()) mapped_ = command_.accesses[0];
    provisional_reports_ = checker.model.check_before_enqueue(command_);
    for (const Access& access : command_.accesses) {
      if (access.storage != checker.host_memory) continue;
      if (command_.role != Role::unmap) checker.transfers.check_lent(command_.site, access);
      if (access.mode != Mode::read) checker.transfers.before_command_writes(access.region);
    }
    if (command_.blocking && checker.model.unjudged() + command_.waits.size() > 0)
      awaited_.events = all_before(command_).events;
  });
  if (call.blocking) await_user_events(awaited_);
}

Cause Commands::why_refused(const Enqueue& call, const std::function<Cause()>& diagnose) const {
  if (call.status == CL_INVALID_EVENT_WAIT_LIST) return why_wait_list_refused(call);
  const Cause cause = diagnose();
  return cause.what.empty() ? why_bytes_refused(call.status, command_.accesses) : cause;
}

void Commands::conclude(const Enqueue& call,
                        const std::function<void(Checker&, const EventPtr&)>& on_accepted) {
  with_checker([&](Checker& checker) {
    for (const ReportId report : provisional_reports_) checker.journal.withdraw(report);
    if (call.status == CL_SUCCESS && call.event)
      checker.objects.add(*call.event,
                          command_.site ? command_.site : checker.sites.here(call.name));
    if (!command_.queue) return;
    if (call.status == CL_SUCCESS) {
      const EventPtr event = note_accepted(checker, std::move(command_));
      if (call.event) checker.events[*call.event] = event;
      on_accepted(checker, event);
    } else {
      note_refused(checker, command_, call.status);
    }
    *this = {};  // Clocks are shared, so they are let go under the lock.
  });
}

void Commands::accepted(const Map& call, Checker& checker, const EventPtr& event) {
  const std::shared_ptr<MemoryObject> object = lookup(checker.memory, call.object);
  if (!object || !mapped_) return;
  object->mapped.insert({call.result, {*mapped_, event}});
  if (call.blocking) return;
  // Until it is complete, the map may be filling the memory that it returned.
  checker.transfers.watch(
      *event, {nullptr, object->memory, mapped_bytes(call.result, *mapped_), Mode::write},
      Role::map);
}

void Commands::accepted(const EnqueueUnmapMemObject& call, Checker& checker,
                        const EventPtr& /*event*/) {
  const std::shared_ptr<MemoryObject> object = lookup(checker.memory, call.memobj);
  if (object && object->mapped.contains(call.mapped_ptr))
    object->mapped.erase(object->mapped.lower_bound(call.mapped_ptr));
}

}  // namespace cltour::check
