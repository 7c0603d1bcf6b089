// Launches, transfers and waits, as the program makes them.
#include "hooks.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::trace {
namespace {

constexpr std::size_t longest_name = 1024, most_local_sizes = 4096;

// A program may learn in ways of its own that its commands have finished, and then exit.
struct LastSweep {
  ~LastSweep() {
    if (is_the_programs_turn() && process_if_made) collect_finished(Sweep::thorough);
  }
};

void add_to_backlog(Tracer& tracer, cl_command_queue queue, const Command& command) {
  ++command.place->commands;
  command.place->bytes += command.bytes;
  if (tracer.spare_commands.empty()) tracer.spare_commands.emplace_back();
  tracer.spare_commands.front() = command;
  std::list<Command>& backlog = tracer.backlogs[queue].commands;
  backlog.splice(backlog.end(), tracer.spare_commands, tracer.spare_commands.begin());
}

KernelFacts facts_of(cl_kernel kernel, cl_command_queue queue, const Device& device) {
  KernelFacts facts = with_tracer([&](Tracer& tracer) { return tracer.kernel_facts[kernel]; });
  if (facts.device == &device) return facts;
  std::string name = "(native)";
  if (kernel) {
    cl_device_id id = state_of(queue).device;
    name = state_of(kernel).name.substr(0, longest_name);
    facts.private_bytes =
        INFO(clGetKernelWorkGroupInfo, cl_ulong, kernel, id, CL_KERNEL_PRIVATE_MEM_SIZE);
    facts.local_bytes =
        INFO(clGetKernelWorkGroupInfo, cl_ulong, kernel, id, CL_KERNEL_LOCAL_MEM_SIZE);
    facts.preferred_multiple = INFO(clGetKernelWorkGroupInfo, size_t, kernel, id,
                                    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    facts.largest_group =
        INFO(clGetKernelWorkGroupInfo, size_t, kernel, id, CL_KERNEL_WORK_GROUP_SIZE);
  }
  return with_tracer([&](Tracer& tracer) {
    facts.device = &device;
    facts.name = tracer.sites.keep(name);
    facts.record = &tracer.kernel(facts.name, device);
    return tracer.kernel_facts[kernel] = facts;
  });
}

Shape shape_of(const Launch& call) {
  Shape shape{};
  const cl_uint dimensions = std::min(call.dimensions, 3U);
  if (call.global) std::copy_n(call.global, dimensions, shape.global.begin());
  if (call.local) std::copy_n(call.local, dimensions, shape.local.begin());
  return shape;
}

// After a few short launches or tiny transfers, most of a wait is the way to the device and back.
void note_wait(const TimedCall& wait) {
  constexpr std::int64_t short_ns = 1'000'000, few = 4, tiny_bytes = 16 << 10;
  const std::int64_t ns = wait.ns();
  Place& place = *wait.place;
  with_tracer([&](Tracer& tracer) {
    const auto since = std::exchange(tracer.since_wait, {});
    if (since.launches > few || since.timed_launches != since.launches ||
        since.device_ns > short_ns)
      return;
    if (since.launches > 0)
      place.waste(Inefficiency::waiting).add(std::max<std::int64_t>(ns - since.device_ns, 0));
    else if (since.transfers > 0 && since.transfers <= few && since.bytes <= tiny_bytes)
      place.waste(Inefficiency::tiny_transfers).add(ns, since.bytes);
  });
}

}  // namespace

// Nothing else is asked of the runtime before it has taken the call: the arguments may be wrong.
std::optional<Command> Timing::enqueue_with_event(Enqueue& call, const PassOn& pass_on) {
  cl_event ours = nullptr;
  cl_event* theirs = std::exchange(call.event, call.event ? call.event : &ours);
  timed_ = time_call(call, pass_on, Activity::waiting);
  call.event = theirs;
  if (call.status != CL_SUCCESS) return {};
  if (theirs && *theirs) REAL(clRetainEvent, ours = *theirs);
  if (!ours) return {};
  // Thread-local objects end before static ones do, so the driver is still whole then.
  if (!callback_status) thread_local const LastSweep last_sweep;
  return Command{ours, &queue_of(call.queue), nullptr, timed_.start, timed_.end, timed_.interval};
}

void Timing::around(Launch& call, const PassOn& pass_on) {
  if (std::optional<Command> command = enqueue_with_event(call, pass_on))
    count_launch(call, *command, call.kernel, shape_of(call));
}

void Timing::around(EnqueueNativeKernel& call, const PassOn& pass_on) {
  if (std::optional<Command> command = enqueue_with_event(call, pass_on))
    count_launch(call, *command, nullptr, {{1}, {1}});
}

void Timing::count_launch(const Enqueue& call, Command& command, cl_kernel kernel,
                          const Shape& shape) const {
  command.kernel = facts_of(kernel, call.queue, *command.queue->device);
  command.shape = shape;
  with_tracer([&](Tracer& tracer) {
    const KernelFacts& facts = command.kernel;
    command.place = &tracer.place(timed_.site, Activity::kernels, facts.name, facts.device);
    command.is_first = tracer.local_sizes_used.size() < most_local_sizes &&
                       tracer.local_sizes_used.insert({facts.record, command.shape.local}).second;
    // These stand until a launch has been timed.
    if (facts.record->shape == Shape{})
      facts.record->describe(command.shape, facts.private_bytes, facts.local_bytes);
    if (facts.record->shape != command.shape) facts.record->shapes_vary = true;
    ++tracer.since_wait.launches;
    add_to_backlog(tracer, call.queue, command);
  });
  collect_if_due(call.queue, timed_.end);
}

void Timing::count_transfer(const Enqueue& call, Command& command, const Transfer& transfer) const {
  const MemoryState image = transfer.image() ? state_of(transfer.image()) : MemoryState{};
  const Region source = transfer.bytes_at(transfer.from, transfer.image() ? &image : nullptr);
  command.bytes = static_cast<std::int64_t>(source.size());
  command.is_repeat = is_repeated_upload(transfer, source);
  with_tracer([&](Tracer& tracer) {
    if (transfer.kind == "map") tracer.mapped_bytes.emplace(transfer.to.pointer, command.bytes);
    if (transfer.kind == "unmap") {
      if (const auto map = tracer.mapped_bytes.extract(transfer.from.pointer))
        command.bytes = map.mapped();
    }
    ++tracer.since_wait.transfers;
    tracer.since_wait.bytes += command.bytes;
    command.place =
        &tracer.place(timed_.site, Activity::transfers, transfer.kind, command.queue->device);
    add_to_backlog(tracer, call.queue, command);
  });
  if (!call.blocking) return collect_if_due(call.queue, timed_.end);
  collect_finished(Sweep::quick, call.queue);
  note_wait(timed_);
}

void Timing::around(Finish& call, const PassOn& pass_on) {
  const TimedCall timed = time_call(call, pass_on, Activity::waiting);
  collect_finished(Sweep::quick, call.command_queue);
  note_wait(timed);
}

void Timing::around(WaitForEvents& call, const PassOn& pass_on) {
  const TimedCall timed = time_call(call, pass_on, Activity::waiting);
  for (cl_uint i = 0; call.status == CL_SUCCESS && i < call.num_events; ++i)
    collect_finished(Sweep::quick, queue_behind(call.event_list[i]));
  note_wait(timed);
}

// An argument with no value may be local memory, which changes how much of that the kernel takes.
void Timing::before(const SetKernelArg& call) {
  if (!call.arg_value) with_tracer([&](Tracer& tracer) { tracer.kernel_facts.erase(call.kernel); });
}

void Timing::before(const ReleaseKernel& call) {
  with_tracer([&](Tracer& tracer) { tracer.kernel_facts.erase(call.object); });
}

}  // namespace cltour::trace
