// Giving every queue profiling, and hiding that from a program that did not ask for it.
#include <pthread.h>

#include "hooks.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::trace {
namespace {

using Properties = std::vector<cl_queue_properties>;

Properties copy_of(const cl_queue_properties* list) {
  const cl_queue_properties* end = list;
  while (end && *end != 0) end += 2;
  return {list, list ? end + 1 : end};
}

// The bits that a list has for CL_QUEUE_PROPERTIES. They are added if it has none.
cl_queue_properties& bits_in(Properties& list) {
  if (list.empty()) list.push_back(0);
  for (std::size_t i = 0; list[i] != 0; i += 2) {
    if (list[i] == CL_QUEUE_PROPERTIES) return list[i + 1];
  }
  return list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0})[1];
}

// The queues whose profiling is our doing, each with the list that the driver would have kept
// without us. Unlike the tracer, a forked child keeps these.
class HiddenProfiling {
 public:
  static HiddenProfiling& get() {
    static HiddenProfiling& all = *new HiddenProfiling;
    return all;
  }
  void set(cl_command_queue queue, std::optional<Properties> asked) {
    const InsideRuntime unwatched;
    const std::scoped_lock lock(mutex_);
    asked_[queue] = std::move(asked);
  }
  std::optional<Properties> find(cl_command_queue queue) {
    const InsideRuntime unwatched;
    const std::scoped_lock lock(mutex_);
    const auto found = asked_.find(queue);
    return found == asked_.end() ? std::nullopt : found->second;
  }

 private:
  HiddenProfiling() {
    const auto unlock = [] { get().mutex_.unlock(); };
    pthread_atfork([] { get().mutex_.lock(); }, unlock, unlock);
  }

  std::mutex mutex_;
  std::unordered_map<cl_command_queue, std::optional<Properties>> asked_;
};

// Oclgrind times every command, and tells anyone who asks. There is nothing to add or to hide.
bool always_profiles(cl_device_id device) {
  return device && TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME).starts_with("Oclgrind");
}

Properties list_kept_by(cl_command_queue queue) {
  return list_from<cl_queue_properties>(
      ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY));
}

bool needs_profiling_added(cl_command_queue_properties bits) {
  return !(bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

Queue& adopt(cl_command_queue handle) {
  const QueueState state = state_of(handle);
  cl_device_id id = state.device;
  Queue queue{.in_order = state.in_order};
  Device device{
      TEXT(clGetDeviceInfo, id, CL_DEVICE_NAME),
      std::max(INFO(clGetDeviceInfo, cl_uint, id, CL_DEVICE_MAX_COMPUTE_UNITS), 1U),
      (INFO(clGetDeviceInfo, cl_device_type, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0};
  return *with_tracer([&](Tracer& tracer) {
    const auto twins = std::ranges::count_if(tracer.devices, [&](const auto& other) {
      return other.second.name == device.name || other.second.name.starts_with(device.name + " #");
    });
    if (twins > 0) device.name += " #" + std::to_string(twins + 1);
    queue.device = &tracer.devices.try_emplace(id, device).first->second;
    queue.number = ++tracer.queues_made;
    return &(tracer.queues[handle] = queue);
  });
}

// Makes the queue with the properties `ours`, if the program's own lack profiling.
void create_queue(auto& call, const PassOn& pass_on, auto ours, std::optional<Properties> hidden) {
  const auto asked = call.properties;
  if (hidden) call.properties = ours;
  time_call(call, pass_on, Activity::set_up);

  // A failure may be our doing.
  if (hidden && (!call.result || always_profiles(call.device))) {
    if (call.result) REAL(clReleaseCommandQueue, call.result);
    hidden.reset();
    call.properties = asked;
    pass_on();
  }
  if (call.result) HiddenProfiling::get().set(call.result, std::move(hidden));
}

}  // namespace

// One that we do not know was made by an extension's function.
Queue& queue_of(cl_command_queue handle) {
  Queue* known = with_tracer([&](Tracer& tracer) {
    const auto found = tracer.queues.find(handle);
    return found == tracer.queues.end() ? nullptr : &found->second;
  });
  return known ? *known : adopt(handle);
}

cl_command_queue queue_behind(cl_event event) {
  return event ? INFO(clGetEventInfo, cl_command_queue, event, CL_EVENT_COMMAND_QUEUE) : nullptr;
}

void Timing::around(CreateCommandQueue& call, const PassOn& pass_on) {
  std::optional<Properties> hidden;
  if (needs_profiling_added(call.properties)) hidden.emplace();
  create_queue(call, pass_on, call.properties | CL_QUEUE_PROFILING_ENABLE, hidden);
}

void Timing::around(CreateCommandQueueWithProperties& call, const PassOn& pass_on) {
  Properties list = copy_of(call.properties);
  cl_queue_properties& bits = bits_in(list);
  std::optional<Properties> hidden;
  if (needs_profiling_added(bits)) {
    // Drivers differ in which lists they keep, so this makes the queue as asked for, and looks.
    pass_on();
    hidden = call.result ? list_kept_by(call.result) : Properties{};
    if (call.result) REAL(clReleaseCommandQueue, call.result);
  }
  bits |= CL_QUEUE_PROFILING_ENABLE;
  create_queue(call, pass_on, list.data(), hidden);
}

void Timing::after(const Create<cl_command_queue>& call) {
  if (call.result) adopt(call.result);
}

void Timing::around(GetCommandQueueInfo& call, const PassOn& pass_on) {
  const std::optional<Properties> asked = HiddenProfiling::get().find(call.command_queue);
  if (call.what == CL_QUEUE_REFERENCE_COUNT) collect_before_counting(call.command_queue);

  // A driver that keeps the list has ours, which may be longer than the program has room for.
  if (asked && call.what == CL_QUEUE_PROPERTIES_ARRAY && !list_kept_by(call.command_queue).empty())
    return call.answer_with(asked->data(), asked->size() * sizeof(cl_queue_properties));
  pass_on();
  if (asked && call.what == CL_QUEUE_PROPERTIES && call.has_answer())
    call.answer<cl_bitfield>() &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
}

void Timing::around(GetEventProfilingInfo& call, const PassOn& pass_on) {
  if (HiddenProfiling::get().find(queue_behind(call.event))) {
    call.status = CL_PROFILING_INFO_NOT_AVAILABLE;
  } else {
    pass_on();
  }
}

}  // namespace cltour::trace
