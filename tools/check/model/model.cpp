#include "model.hpp"

#include <algorithm>
#include <utility>

namespace cltour::check {
namespace {

// Adds the event and all that precedes it.
void learn(Clock& clock, const Event& event) {
  clock.join(event.clock);
  if (event.judged && event.queue) clock.advance(event.chain, event.identity.number);
}

void follow(const EventPtr& event, const EventPtr& earlier) {
  if (earlier->judged) {
    learn(event->clock, *earlier);
    event->chain = earlier->chain;
  } else {
    earlier->followers.push_back(event);
    ++event->unjudged_before;
  }
}

bool is_foreign(const Event& awaited, const Queue& queue) {
  return awaited.identity.context != queue.context;
}

bool needs_flush(const Event& awaited, const Queue& waiting) {
  return awaited.queue && awaited.queue != &waiting && !is_foreign(awaited, waiting) &&
         awaited.identity.number > awaited.queue->flushed_through;
}

bool is_launch(const Identity& command) {
  return command.site && !command.site->kernel.empty();
}

MemoryUse use_of(const Identity& command, const Access& access) {
  return {command, access.mode, access.argument, access.memory};
}

// Which bytes a kernel reads is unknown, and buffers are often larger than their data. So its
// argument counts only if none of it was written, or as many bytes as it has elements.
bool reads_for_certain(const Access& access, const Bytes& unwritten) {
  if (access.argument.empty()) return true;
  if (!access.is_declared) return false;
  const std::uint64_t written = unwritten.begin - access.region.start;
  return unwritten.end == access.region.end() &&
         (written == 0 || written * access.element_size == access.region.width);
}

void check_initialized(const Identity& identity, const Command& command, Findings& findings) {
  if (command.role == Role::unmap || command.role == Role::migrate) return;
  const auto write = [&](const Access& access) {
    if (!access.storage->unwritten.write(access.region))
      findings.not_checked("the unwritten bytes of " + name_of(access.memory) +
                           ", in too many pieces");
  };
  for (const Access& access : command.accesses) {
    // Through another argument, a kernel may read what it has just written.
    if (access.mode != Mode::read && !access.argument.empty()) write(access);
  }
  for (const Access& access : command.accesses) {
    if (access.mode != Mode::read) {
      write(access);
    } else if (const auto bytes = access.storage->unwritten.first_in(access.region)) {
      if (reads_for_certain(access, *bytes))
        findings.add({Kind::uninitialized, {}, use_of(identity, access), *bytes});
    }
  }
}

}  // namespace

Queue* Model::add_queue(std::size_t context, bool in_order) {
  return &queues_.emplace_back(Queue{queues_.size() + 1, context, in_order});
}

Identity Model::next_identity(const Command& command) const {
  return {command.site, last_number_ + 1, command.queue->number, command.queue->context,
          command.blocking};
}

std::vector<std::size_t> Model::check_before_enqueue(const Command& command) {
  const Identity identity = next_identity(command);
  std::vector<std::size_t> report_ids;
  if (is_launch(identity)) report_ids.push_back(findings_.add({Kind::running, {}, {identity}}));
  for (const EventPtr& awaited : command.waits) {
    if (is_foreign(*awaited, *command.queue))
      findings_.add({Kind::foreign, {awaited->identity}, {identity}});
    if (command.blocking && needs_flush(*awaited, *command.queue)) {
      report_ids.push_back(findings_.add({Kind::unflushed, {awaited->identity}, {identity}}));
    }
  }
  for (const Access& access : command.accesses) {
    if (access.memory.number == 0 || access.memory.context == identity.context) continue;
    findings_.add(
        {Kind::foreign, {}, use_of(identity, access), {access.region.start, access.region.end()}});
  }
  return report_ids;
}

EventPtr Model::enqueue(Command command, Callback* caller) {
  Queue& queue = *command.queue;
  EventPtr event = std::make_shared<Event>(Event{next_identity(command), &queue, known_to(caller)});
  event->identity.in_callback = caller != nullptr;
  ++last_number_;

  order_in_queue(event, command);
  for (const EventPtr& awaited : command.waits) {
    if (is_foreign(*awaited, queue)) continue;
    follow(event, awaited);
    if (!needs_flush(*awaited, queue)) continue;
    auto& waiting = awaited->queue->waiting_for_flush;
    while (!waiting.empty() && was_waited_for(*waiting.front().first)) waiting.pop_front();
    waiting.emplace_back(event,
                         findings_.add({Kind::unflushed, {awaited->identity}, {event->identity}}));
  }
  command.waits.clear();
  event->in_batch = !queue.in_order && command.role == Role::work && !command.has_event &&
                    !command.blocking && event->unjudged_before == 0;
  event->command = std::make_unique<Command>(std::move(command));

  ++unjudged_;
  if (event->unjudged_before == 0) {
    release(event);
  } else {
    queue.everything.events.push_back(event);
  }
  if (event->identity.blocking) {
    flush(queue);
    wait({{}, {event}}, caller);
  }
  return event;
}

void Model::order_in_queue(const EventPtr& event, const Command& command) {
  Queue& queue = *command.queue;
  const bool is_fence = command.role == Role::marker || command.role == Role::barrier;
  if (is_fence) queue.batch = {};
  if (queue.holding_back) follow(event, queue.holding_back);
  if (queue.in_order || command.role == Role::barrier) queue.holding_back = event;

  if (is_fence && command.waits.empty()) {
    event->clock.join(queue.everything.clock);
    for (const EventPtr& earlier : queue.everything.events) follow(event, earlier);
  }
  // The new command stands for all that it follows.
  if (queue.in_order || (is_fence && command.waits.empty()) || unjudged_ == 0)
    queue.everything.events.clear();
}

// Judges the event, then all that it alone held up.
std::vector<EventPtr> Model::release(const EventPtr& ready) {
  std::vector<EventPtr> to_judge = {ready};
  for (std::size_t i = 0; i < to_judge.size(); ++i) {
    const EventPtr event = to_judge[i];
    if (event->command) judge(*event);
    for (const EventPtr& follower : std::exchange(event->followers, {})) {
      follow(follower, event);
      if (--follower->unjudged_before == 0) to_judge.push_back(follower);
    }
  }
  return to_judge;
}

void Model::judge(Event& event) {
  const std::unique_ptr<Command> command = std::move(event.command);
  const Clock& settled = floors_.empty() ? host_ : floors_.begin()->second;
  event.chain = event.in_batch ? join_batch(event) : choose_chain(event);
  if (command->role == Role::work) note_unfinished(event);
  check_initialized(event.identity, *command, findings_);

  for (const Access& access : command->accesses) {
    if (command->role == Role::unmap) break;  // What ran while it was mapped has been reported.
    access.storage->check(use_of(event.identity, access), access.region, event.clock, finished_,
                          findings_);
  }
  for (const Access& access : command->accesses) {
    const MemoryUse use = use_of(event.identity, access);
    if (command->role == Role::map) {
      access.storage->open_mapping(use, access.region);
      continue;
    }
    const Kind kind = command->role == Role::unmap ? Kind::mapped : Kind::race;
    access.storage->remember(use, access.region, event.chain, kind, settled, finished_,
                             event.in_batch ? event.queue->batch.first : 0);
    if (command->role != Role::unmap) continue;
    const Event& map = *command->map;
    access.storage->close_mapping(map.identity.number, access.region);
    if (!map.judged || event.clock.at(map.chain) < map.identity.number) {
      findings_.add({Kind::race,
                     use_of(map.identity, access),
                     use,
                     {access.region.start, access.region.end()}});
    }
  }

  event.judged = true;
  learn(event.queue->everything.clock, event);
  --unjudged_;
}

// It stands as a finding until the program learns that it is complete.
void Model::note_unfinished(const Event& event) {
  auto& [last, report_id] = unfinished_[event.chain];
  if (last.site != event.identity.site) {
    if (last.site) findings_.withdraw(report_id);
    report_id = findings_.add({Kind::unfinished, {}, {event.identity}});
  }
  last = event.identity;

  // If the program is cut short first, each of the chain's kernels may be the one that was running.
  if (!is_launch(last)) return;
  const auto [launch, is_new] = running_[event.chain].try_emplace(last.site);
  if (is_new) launch->second.second = findings_.add({Kind::running, {}, {last}});
  launch->second.first = last.number;
}

// Any chain whose last command precedes this one will do. Reusing them keeps the clocks small.
std::size_t Model::choose_chain(const Event& event) {
  std::size_t chain = event.chain;  // That of a command that it follows, if there is one.
  for (int attempt = 0; attempt < 3 && !chain_ends_.empty(); ++attempt) {
    Number& end = chain_ends_[chain];
    if (event.clock.at(chain) == end && end < event.identity.number) {
      end = event.identity.number;
      return chain;
    }
    chain = chain_to_try_ = (chain_to_try_ + 1) % chain_ends_.size();
  }
  chain_ends_.push_back(event.identity.number);
  return chain_ends_.size() - 1;
}

std::size_t Model::join_batch(const Event& event) {
  Queue::Batch& batch = event.queue->batch;
  const Number number = event.identity.number;
  if (batch.last == 0 || chain_ends_[batch.chain] != batch.last)
    batch = {number, number, choose_chain(event)};
  chain_ends_[batch.chain] = batch.last = number;
  return batch.chain;
}

void Model::flush(Queue& queue) {
  queue.batch = {};  // A clFinish may follow.
  queue.flushed_through = last_number_;
  // A wait of the host's could have hung, so the flush comes too late for those.
  for (const auto& [waiter, report_id] : std::exchange(queue.waiting_for_flush, {})) {
    if (!was_waited_for(*waiter)) findings_.withdraw(report_id);
  }
}

bool Model::was_waited_for(const Event& event) const {
  return event.judged && host_.at(event.chain) >= event.identity.number;
}

void Model::wait(const Frontier& frontier, Callback* caller) {
  Clock& known = known_to(caller);
  known.join(frontier.clock);
  for (const EventPtr& event : frontier.events) learn(known, *event);
  if (caller) finished_.join(known);
}

void Model::seen_complete(const Event& event) {
  learn(finished_, event);
}

void Model::seen_complete(const Frontier& frontier) {
  finished_.join(frontier.clock);
  for (const EventPtr& event : frontier.events) seen_complete(*event);
}

void Model::assume_all_complete() {
  for (const Queue& queue : queues_) seen_complete(queue.everything);
}

void Model::destroyed(Storage& storage, const Memory& memory) {
  finished_.join(storage.forget_object(memory));
}

void Model::take_finished(const Clock::Visit& visit) {
  const Clock before = taken_;
  taken_.join(host_);
  taken_.join(finished_);
  taken_.each_ahead_of(before, [&](std::size_t chain, Number number) {
    const auto work = unfinished_.find(chain);
    if (work != unfinished_.end() && work->second.first.number <= number) {
      findings_.withdraw(work->second.second);
      unfinished_.erase(work);
    }
    std::erase_if(running_[chain], [&](const auto& launch) {
      const auto [last, report_id] = launch.second;
      if (last <= number) findings_.withdraw(report_id);
      return last <= number;
    });
    visit(chain, number);
  });
}

EventPtr Model::add_user_event(const Site* site, std::size_t context) {
  return *unset_.insert(std::make_shared<Event>(Event{{site, 0, 0, context}})).first;
}

std::vector<EventPtr> Model::set_user_event(const EventPtr& event, Callback* caller) {
  if (unset_.erase(event) == 0) return {};
  event->clock = known_to(caller);
  event->judged = true;
  return release(event);
}

Callback Model::register_callback(EventPtr after, Callback* caller) {
  return {known_to(caller), std::move(after),
          caller ? floors_.insert(*caller->floor) : floors_.emplace(++registrations_, host_)};
}

void Model::begin_callback(Callback& callback) {
  if (!callback.after) return;
  learn(callback.known, *callback.after);
  seen_complete(*callback.after);
}

void Model::end_callback(Callback& callback) {
  floors_.erase(callback.floor);
}

}  // namespace cltour::check
