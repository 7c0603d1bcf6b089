// Launches, transfers and waits, as the program makes them.
#include "tracer.hpp"

namespace cltour::trace {
namespace {

constexpr std::size_t longest_name = 1024, most_local_sizes = 4096;

// A program may learn in ways of its own that its commands have finished, and then exit.
struct LastSweep {
  ~LastSweep() {
    if (!inside_runtime && PerProcess<Tracer>::made) collect_finished(Sweep::thorough);
  }
};

// Passes the call on with an event, which we then hold. Returns nothing if the call failed.
// Nothing else is asked of the runtime before that, since the arguments may be wrong.
std::optional<Command> enqueue(Call& call, TimedCall& timed) {
  cl_event ours = nullptr;
  cl_event* theirs = call.get<cl_event*>("event");
  if (!theirs) call.set("event", &ours);
  timed = time_call(call, Activity::waiting);
  const bool returns_pointer = call.find("errcode_ret") != nullptr;
  if (returns_pointer ? !call.result : call.status() != CL_SUCCESS) return {};
  if (theirs && *theirs) REAL(clRetainEvent, ours = *theirs);
  if (!ours) return {};
  // Thread-local objects end before static ones do, so the driver is still whole then.
  if (!callback_status) thread_local const LastSweep last_sweep;
  return Command{ours,     &queue_of(call.get<cl_command_queue>("command_queue")),
                 nullptr,  call.start,
                 call.end, timed.interval};
}

void add_to_backlog(Tracer& tracer, const Call& call, const Command& command) {
  ++command.place->commands;
  command.place->bytes += command.bytes;
  if (tracer.spare_commands.empty()) tracer.spare_commands.emplace_back();
  tracer.spare_commands.front() = command;
  std::list<Command>& backlog =
      tracer.backlogs[call.get<cl_command_queue>("command_queue")].commands;
  backlog.splice(backlog.end(), tracer.spare_commands, tracer.spare_commands.begin());
}

KernelFacts facts_of(cl_kernel kernel, const Call& call, const Device& device) {
  KernelFacts facts = with_tracer([&](Tracer& tracer) { return tracer.kernel_facts[kernel]; });
  if (facts.device == &device) return facts;
  std::string name = "(native)";
  if (kernel) {
    auto* id = INFO(clGetCommandQueueInfo, cl_device_id,
                    call.get<cl_command_queue>("command_queue"), CL_QUEUE_DEVICE);
    name = TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME).substr(0, longest_name);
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

Shape shape_of(const Call& call) {
  if (!call.find("work_dim")) return {{1}, {1}};
  Shape shape{};
  const Word dimensions = std::min<Word>(call.get("work_dim"), 3);
  if (auto* sizes = call.get<const size_t*>("global_work_size"))
    std::copy_n(sizes, dimensions, shape.global.begin());
  if (auto* sizes = call.get<const size_t*>("local_work_size"))
    std::copy_n(sizes, dimensions, shape.local.begin());
  return shape;
}

// The bytes that a transfer moves. Its start and pitches are right for a write from the host.
Region region_of(const Call& call) {
  const auto* extent = call.get<const size_t*>("region");
  if (!extent) return {call.get("ptr"), call.get("size")};
  Region region{call.get("ptr"), extent[0],
                extent[1],       call.get("input_row_pitch"),
                extent[2],       call.get("input_slice_pitch")};
  for (const Name parameter : std::array<Name, 3>{"image", "src_image", "dst_image"}) {
    if (auto* image = call.get<cl_mem>(parameter))
      region.width = extent[0] * INFO(clGetImageInfo, size_t, image, CL_IMAGE_ELEMENT_SIZE);
  }
  if (region.row_pitch == 0) region.row_pitch = region.width;
  if (region.slice_pitch == 0) region.slice_pitch = region.row_pitch * region.rows;
  return region;
}

// After a few short launches or tiny transfers, most of a wait is the way to the device and back.
void note_wait(const Call& call, Place& place) {
  constexpr std::int64_t short_ns = 1'000'000, few = 4, tiny_bytes = 16 << 10;
  const std::int64_t ns = call.end - call.start;
  with_tracer([&](Tracer& tracer) {
    const auto since = std::exchange(tracer.since_wait, {});
    if (since.launches > few || since.timed_launches != since.launches ||
        since.device_ns > short_ns)
      return;
    if (since.launches > 0)
      place.waste(Habit::waiting).add(std::max<std::int64_t>(ns - since.device_ns, 0));
    else if (since.transfers > 0 && since.transfers <= few && since.bytes <= tiny_bytes)
      place.waste(Habit::tiny_transfers).add(ns, since.bytes);
  });
}

}  // namespace

void launch(Call& call) {
  TimedCall timed{};
  std::optional<Command> command = enqueue(call, timed);
  if (!command) return;
  command->kernel = facts_of(call.get<cl_kernel>("kernel"), call, *command->queue->device);
  command->shape = shape_of(call);
  with_tracer([&](Tracer& tracer) {
    const KernelFacts& facts = command->kernel;
    command->place = &tracer.place(timed.site, Activity::kernels, facts.name, facts.device);
    command->is_first = tracer.local_sizes_used.size() < most_local_sizes &&
                        tracer.local_sizes_used.insert({facts.record, command->shape.local}).second;
    // These stand until a launch has been timed.
    if (facts.record->shape == Shape{})
      facts.record->describe(command->shape, facts.private_bytes, facts.local_bytes);
    if (facts.record->shape != command->shape) facts.record->shapes_vary = true;
    ++tracer.since_wait.launches;
    add_to_backlog(tracer, call, *command);
  });
  collect_if_due(call);
}

void transfer(Call& call, std::string_view kind) {
  TimedCall timed{};
  std::optional<Command> command = enqueue(call, timed);
  if (!command) return;
  const Region region = region_of(call);
  const bool is_plain_upload = kind == "write" && !call.find("host_origin");
  command->bytes = static_cast<std::int64_t>(region.size());
  command->is_repeat =
      is_repeated_upload(call, is_plain_upload ? std::optional(region) : std::nullopt);
  with_tracer([&](Tracer& tracer) {
    const Word pointer = call.get("svm_ptr") | call.get("mapped_ptr");
    if (kind == "map") tracer.mapped_bytes.emplace(pointer ? pointer : call.result, command->bytes);
    if (kind == "unmap") {
      if (const auto map = tracer.mapped_bytes.extract(pointer)) command->bytes = map.mapped();
    }
    ++tracer.since_wait.transfers;
    tracer.since_wait.bytes += command->bytes;
    command->place = &tracer.place(timed.site, Activity::transfers, kind, command->queue->device);
    add_to_backlog(tracer, call, *command);
  });
  const bool blocks = call.get("blocking_read") || call.get("blocking_write") ||
                      call.get("blocking_map") || call.get("blocking_copy");
  if (!blocks) return collect_if_due(call);
  collect_finished(Sweep::quick, call.get<cl_command_queue>("command_queue"));
  note_wait(call, *timed.place);
}

void wait_for_device(Call& call) {
  const TimedCall timed = time_call(call, Activity::waiting);
  const auto* events = call.get<const cl_event*>("event_list");
  for (Word i = 0; call.status() == CL_SUCCESS && i < call.get("num_events"); ++i)
    collect_finished(Sweep::quick, queue_behind(events[i]));
  if (!events) collect_finished(Sweep::quick, call.get<cl_command_queue>("command_queue"));
  note_wait(call, *timed.place);
}

}  // namespace cltour::trace
