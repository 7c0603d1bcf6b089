// Giving every queue profiling, and hiding that from a program that did not ask for it.
#include "tracer.hpp"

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
  if (list.empty()) list = {0};
  for (std::size_t i = 0; list[i] != 0; i += 2) {
    if (list[i] == CL_QUEUE_PROPERTIES) return list[i + 1];
  }
  return list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0})[1];
}

// The queues whose profiling is our doing, each with the list that the driver would have kept
// without us. Unlike the tracer, a forked child keeps these.
class Disguises {
 public:
  static Disguises& get() {
    static Disguises& all = *new Disguises;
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
  Disguises() {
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

// Drivers differ in which lists they keep, so this makes the queue as it was asked for, and looks.
Properties list_kept_for(Call& call) {
  call.pass_on();
  auto* queue = from_word<cl_command_queue>(call.result);
  if (!queue) return {};
  Properties list =
      list_from<cl_queue_properties>(ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY));
  REAL(clReleaseCommandQueue, queue);
  return list;
}

Queue& adopt(cl_command_queue handle) {
  Queue queue;
  auto* id = INFO(clGetCommandQueueInfo, cl_device_id, handle, CL_QUEUE_DEVICE);
  queue.in_order = !(INFO(clGetCommandQueueInfo, cl_bitfield, handle, CL_QUEUE_PROPERTIES) &
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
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

void create_queue(Call& call) {
  const Word asked = call.get("properties");
  const bool takes_list = call.function.name.ends_with("WithProperties");
  Properties list = takes_list ? copy_of(from_word<const cl_queue_properties*>(asked))
                               : Properties{CL_QUEUE_PROPERTIES, asked, 0};
  cl_queue_properties& bits = bits_in(list);
  bool adds = !(bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
  const Properties asked_list = adds && takes_list ? list_kept_for(call) : Properties{};
  bits |= CL_QUEUE_PROFILING_ENABLE;
  if (adds) call.set("properties", takes_list ? to_word(list.data()) : bits);
  time_call(call, Activity::set_up);

  // A failure may be our doing.
  if (adds && (!call.result || always_profiles(call.get<cl_device_id>("device")))) {
    if (call.result) REAL(clReleaseCommandQueue, from_word<cl_command_queue>(call.result));
    adds = false;
    call.set("properties", asked);
    call.pass_on();
  }
  auto* queue = from_word<cl_command_queue>(call.result);
  if (!queue) return;
  Disguises::get().set(queue, adds ? std::optional(asked_list) : std::nullopt);
  adopt(queue);
}

void query_queue(Call& call) {
  const Word what = call.get("param_name");
  auto* queue = call.get<cl_command_queue>("command_queue");
  auto* value = call.get<cl_queue_properties*>("param_value");
  const std::optional<Properties> asked = Disguises::get().find(queue);
  if (what == CL_QUEUE_REFERENCE_COUNT) collect_before_counting(queue);

  // A driver that keeps the list has ours, which may be longer than the program has room for.
  if (asked && what == CL_QUEUE_PROPERTIES_ARRAY &&
      !list_from<cl_queue_properties>(ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY))
           .empty()) {
    const std::size_t size = asked->size() * sizeof *value;
    call.result = value && call.get("param_value_size") < size ? CL_INVALID_VALUE : CL_SUCCESS;
    if (call.status() != CL_SUCCESS) return;
    if (value) std::ranges::copy(*asked, value);
    if (auto* size_out = call.get<size_t*>("param_value_size_ret")) *size_out = size;
    return;
  }
  call.pass_on();
  if (asked && what == CL_QUEUE_PROPERTIES && value && call.status() == CL_SUCCESS)
    *value &= ~cl_queue_properties{CL_QUEUE_PROFILING_ENABLE};
}

void query_profiling(Call& call) {
  if (Disguises::get().find(queue_behind(call.get<cl_event>("event")))) {
    call.result = CL_PROFILING_INFO_NOT_AVAILABLE;
  } else {
    call.pass_on();
  }
}

}  // namespace cltour::trace
