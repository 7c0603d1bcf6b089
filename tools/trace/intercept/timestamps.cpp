// Finding the commands that have finished, and counting their times.
#include "tracer.hpp"

namespace cltour::trace {
namespace {

Stamps stamps_of(const Command& command) {
  const auto stamp = [&](cl_profiling_info which) {
    return INFO(clGetEventProfilingInfo, cl_ulong, command.event, which);
  };
  return {stamp(CL_PROFILING_COMMAND_QUEUED),
          command.is_first ? stamp(CL_PROFILING_COMMAND_SUBMIT) : 0,
          stamp(CL_PROFILING_COMMAND_START), stamp(CL_PROFILING_COMMAND_END)};
}

// Some drivers answer 0, 1, 2 and 3. No clock is that young, no command is done the moment that it
// is queued, and none can have run for longer than the host has known of it.
bool are_dummies(const Stamps& stamps, std::int64_t known_for_ns) {
  constexpr cl_ulong youngest_clock = 10'000, quickest = 50, slack = 1'000'000;
  return stamps.started < youngest_clock || stamps.ended - stamps.queued < quickest ||
         stamps.ended - stamps.started > 2 * known_for_ns + slack;
}

// OpenCL 1.2 cannot read a device's clock. But QUEUED is stamped during the enqueue call, so each
// call bounds the offset between the clocks. Moving it only when it must move follows their drift.
std::int64_t align_clock(Device& device, const Command& command, cl_ulong queued) {
  const auto earliest = static_cast<std::int64_t>(command.call_start - queued);
  const auto latest = static_cast<std::int64_t>(command.call_end - queued);
  device.clock_offset = std::clamp(device.clock_offset.value_or(earliest), earliest, latest);
  return *device.clock_offset;
}

void count_launch(Tracer& tracer, const Command& launch, std::int64_t ns) {
  Kernel& kernel = *launch.kernel.record;
  kernel.count(ns);
  if (ns > kernel.longest_ns)
    kernel.describe(launch.shape, launch.kernel.private_bytes, launch.kernel.local_bytes);
  kernel.longest_ns = std::max(kernel.longest_ns, ns);
  if (!launch.is_first) ++tracer.since_wait.timed_launches;
  judge_shape(launch, ns);
}

void count_times(Tracer& tracer, const Command& command, std::int64_t now) {
  Place& place = *command.place;
  const Stamps& stamps = command.stamps;
  if (command.status != CL_COMPLETE) {
    ++place.failed;
    return;
  }
  if (are_dummies(stamps, now - command.call_start)) {
    ++place.dummies;
    return;
  }
  Queue& queue = *command.queue;
  Device& device = *queue.device;
  const std::int64_t offset = align_clock(device, command, stamps.queued);
  const auto ns = static_cast<std::int64_t>(stamps.ended - stamps.started);
  const std::int64_t earliest = std::max(command.call_start, queue.in_order ? queue.last_end : 0);
  const std::int64_t start =
      std::max(std::min<std::int64_t>(stamps.started + offset, now - ns), earliest);

  // A driver may finish compiling a kernel when it first launches it with a local size.
  const std::int64_t ready =
      std::max<std::int64_t>(stamps.submitted + offset, std::max(earliest, device.last_end));
  if (command.is_first && start - ready > 1'000'000)
    tracer.busy->add(Activity::building, ready, start);
  queue.last_end = start + ns;
  device.last_end = std::max(device.last_end, queue.last_end);

  ++place.timed;
  place.timed_bytes += command.bytes;
  place.device_ns += ns;
  tracer.since_wait.device_ns += ns;
  tracer.busy->add(command.kernel.record ? Activity::kernels : Activity::transfers, start,
                   start + ns);
  tracer.keep({place.number, queue.number, command.call_interval, start, start + ns});
  if (command.kernel.record) count_launch(tracer, command, ns);
  if (command.is_repeat) place.waste(Inefficiency::reuploading).add(ns, command.bytes);
}

bool let_go_if_finished(Command& command) {
  command.status = INFO(clGetEventInfo, cl_int, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (command.status > CL_COMPLETE) return false;
  if (command.status == CL_COMPLETE) command.stamps = stamps_of(command);
  REAL(clReleaseEvent, command.event);
  return true;
}

// Looking at every command each time would be quadratic. So a sweep stops at a queue's first
// unfinished command, unless the queue is out of order. Even then a quick one goes on only if the
// backlog is short or has doubled.
bool looks_past_unfinished(Backlog& backlog, Sweep sweep) {
  const std::size_t size = backlog.commands.size();
  const bool is_due =
      sweep == Sweep::thorough || size <= 16 || size >= 2 * backlog.size_at_last_sweep;
  const bool looks = is_due && !backlog.commands.front().queue->in_order;
  backlog.size_at_last_sweep = looks ? size : std::min(size, backlog.size_at_last_sweep);
  return looks;
}

// So would looking at every queue. Where there are many, they take turns.
Backlogs take_backlogs(Tracer& tracer, Sweep sweep, cl_command_queue queue) {
  constexpr std::size_t few = 8;
  Backlogs& all = tracer.backlogs;
  if (sweep == Sweep::quick ? all.size() <= few : !queue) return std::exchange(all, {});
  Backlogs taken;
  taken.insert(all.extract(queue));
  for (auto next = all.upper_bound(tracer.last_swept);
       sweep == Sweep::quick && taken.size() < few;) {
    if (next == all.end()) next = all.begin();
    tracer.last_swept = next->first;
    taken.insert(all.extract(next++));
  }
  return taken;
}

}  // namespace

void collect_if_due(cl_command_queue queue, std::int64_t now) {
  constexpr std::int64_t due_after_ns = 200'000;
  if (now > unlocked_tracer().last_sweep + due_after_ns) collect_finished(Sweep::quick, queue);
}

// A program may ask after each of thousands of commands that are held up. So a sweep that was long
// and fruitless excuses the next few.
void collect_before_counting(cl_command_queue queue) {
  std::atomic<std::int64_t>& asked_in_vain = unlocked_tracer().asked_in_vain;
  constexpr std::int64_t share_of_one_query = 64;
  const bool is_excused = asked_in_vain > share_of_one_query;
  asked_in_vain = is_excused ? asked_in_vain - share_of_one_query : 0;
  collect_finished(is_excused ? Sweep::quick : Sweep::thorough, queue);
}

void collect_finished(Sweep sweep, cl_command_queue queue) {
  // PoCL keeps an event locked while it calls back to say that its command is running.
  if (callback_status > CL_COMPLETE) return;
  Tracer& process = unlocked_tracer();
  const InsideRuntime unwatched;
  // One at a time, so that a thread that has waited cannot miss what another has taken out.
  // A callback does not wait for its turn: that thread may be waiting for the runtime.
  const auto turn = callback_status ? std::unique_lock(process.sweeping, std::try_to_lock)
                                    : std::unique_lock(process.sweeping);
  if (!turn) return;

  // The backlogs are taken out while their events are asked, because that happens outside the lock.
  Backlogs backlogs =
      with_tracer([&](Tracer& tracer) { return take_backlogs(tracer, sweep, queue); });
  if (backlogs.empty()) return;
  std::list<Command> finished;
  for (auto& [handle, backlog] : backlogs) {
    const bool goes_on = looks_past_unfinished(backlog, sweep);
    for (auto next = backlog.commands.begin(); next != backlog.commands.end();) {
      const auto command = next++;
      if (let_go_if_finished(*command)) {
        finished.splice(finished.end(), backlog.commands, command);
        continue;
      }
      if (sweep == Sweep::thorough) ++process.asked_in_vain;
      if (!goes_on) break;
    }
  }
  std::erase_if(backlogs, [](const auto& entry) { return entry.second.commands.empty(); });
  with_tracer([&](Tracer& tracer) {
    const std::int64_t now = tracer.last_sweep = now_ns();
    for (const Command& command : finished) count_times(tracer, command, now);
    tracer.spare_commands.splice(tracer.spare_commands.begin(), finished);
    tracer.backlogs.merge(backlogs);  // This leaves those whose queues have new commands.
    for (auto& [handle, older] : backlogs) {
      std::list<Command>& commands = tracer.backlogs[handle].commands;
      commands.splice(commands.begin(), older.commands);
    }
  });
}

}  // namespace cltour::trace
