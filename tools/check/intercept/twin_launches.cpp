// Launching a twin in place of the program's kernel.
#include <fmt/format.h>

#include "cells.hpp"
#include "hooks.hpp"
#include "in_flight.hpp"

namespace cltour::check {
namespace {

// Looking for races takes much longer than the other checks, and most show at once.
constexpr std::uint64_t launches_for_races = 2;
constexpr std::uint64_t most_cell_bytes = std::uint64_t{2} << 30;

/// Why the program's own kernel must run instead.
struct Unchecked {
  std::string why;
};

// All that a launch needs from the checker, copied while its lock is held.
struct Request {
  std::string name;
  std::shared_ptr<Twin> twin;
  const KernelFacts* facts = nullptr;
  std::vector<ArgumentValue> arguments;
  std::vector<Binding> bindings;
  bool in_order = true;
  cltour_Launch launch{};
};

Binding bind(const Checker& checker, const Variable& variable, const ArgumentValue& value) {
  if (variable.space == "local") return {&variable, value.size};
  if (variable.space == "sampler") return {&variable};
  cl_mem handle = handle_in<cl_mem>(value.bytes.data(), value.bytes.size());
  if (!handle) return {&variable};
  const std::shared_ptr<MemoryObject> object =
      value.object ? lookup(checker.memory, handle) : nullptr;
  if (!object || object->memory.is_image)
    throw Unchecked{"an argument is shared virtual memory, or some other thing than a buffer"};
  const Memory& whole = object->whole().memory;
  return {&variable, object->memory.size, object->memory.number, whole.number,
          object->memory.base - whole.base};
}

Request gather(Checker& checker, const Launch& call) {
  const auto kernel = checker.kernels.find(call.kernel);
  const QueueState* queue = checker.objects.find(call.queue);
  if (kernel == checker.kernels.end() || !queue)
    throw Unchecked{"its kernel or its queue is unknown, or released"};
  Request request{std::string(kernel->second.name), lookup(kernel->second.twins, queue->device)};
  if (kernel->second.has_execution_info) throw Unchecked{"it has been given clSetKernelExecInfo"};
  if (!request.twin) throw Unchecked{"its program has no source, as with SPIR-V"};
  const Rewriting& rewriting = request.twin->rewriting;
  if (!rewriting.refusal.empty()) throw Unchecked{rewriting.refusal};
  if (!rewriting.kernels.contains(request.name)) throw Unchecked{"the driver has renamed it"};

  request.facts = &rewriting.kernels.at(request.name);
  request.arguments = checker.objects.find(call.kernel)->arguments;
  request.in_order = queue->in_order;
  for (const ArgumentValue& value : request.arguments) {
    if (value.times_set == 0) throw Unchecked{"an argument was never set"};
  }
  for (std::size_t i = 0; i < request.facts->variables.size(); ++i) {
    const Variable& variable = request.facts->variables[i];
    const bool is_argument = i < request.arguments.size();
    // A number may happen to equal a handle.
    const bool is_handle = is_argument && (variable.is_given || variable.number_type.empty());
    const Object* object = is_handle ? request.arguments[i].object.get() : nullptr;
    if (object && object->released_at) throw Unchecked{"an argument has been released"};
    if (variable.is_given)
      request.bindings.push_back(is_argument ? bind(checker, variable, request.arguments[i])
                                             : Binding{&variable, variable.size});
  }
  request.launch.caller = static_cast<cl_uint>(
      checker.journal.add({.kind = "launch", .second = checker.as_party(call)}));
  request.launch.command = static_cast<cl_uint>(checker.journal.header().commands + 1);
  request.launch.uses_svm = checker.uses_svm;
  return request;
}

void look_at_samplers(Request& request) {
  for (Binding& binding : request.bindings) {
    if (binding.variable->space != "sampler") continue;
    const std::string& bytes =
        request.arguments.at(binding.variable - request.facts->variables.data()).bytes;
    binding.size =
        INFO(clGetSamplerInfo, cl_filter_mode, handle_in<cl_sampler>(bytes.data(), bytes.size()),
             CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR;
  }
}

// Some drivers abort when a kernel has more local memory than there is.
void check_local_memory(const Request& request) {
  constexpr std::uint64_t most_padding = 128;
  std::uint64_t bytes = request.twin->rewriting.spare_local_bytes + most_padding;
  for (const Binding& one : request.bindings)
    bytes += one.variable->space == "local" ? one.size : 0;
  if (bytes > INFO(clGetDeviceInfo, cl_ulong, request.twin->device, CL_DEVICE_LOCAL_MEM_SIZE))
    throw Unchecked{"it leaves no local memory for the checks"};
}

// A shape is the sizes of a launch, and which of its arguments share memory.
bool is_new_shape(const Request& request, const Launch& call) {
  std::vector<std::size_t> shape(call.global, call.global + call.dimensions);
  if (call.local) shape.insert(shape.end(), call.local, call.local + call.dimensions);
  for (const Binding& one : request.bindings)
    shape.push_back(std::ranges::find(request.bindings, one.whole, &Binding::whole) -
                    request.bindings.begin());
  const std::scoped_lock lock(request.twin->mutex);
  auto& launches = request.twin->kernel(request.name).launches_by_shape;
  if (launches.size() > 10'000) launches.clear();
  return ++launches[shape] <= launches_for_races;
}

// Half of what the program's own buffers leave free.
std::uint64_t room_for_cells(cl_device_id device) {
  std::uint64_t free = INFO(clGetDeviceInfo, cl_ulong, device, CL_DEVICE_GLOBAL_MEM_SIZE);
  with_checker([&](Checker& checker) {
    for (const auto& [handle, object] : checker.memory)
      free -= std::min(free, object->parent ? 0 : object->memory.size);
  });
  return std::min({free / 2, most_cell_bytes,
                   INFO(clGetDeviceInfo, cl_ulong, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)});
}

void races_not_checked(const Request& request, const std::string& why) {
  not_checked(fmt::format("races inside kernel {}, {}", request.name, why));
}

std::optional<CellPlan> plan_for_races(const Request& request, const Launch& call) {
  if (setting(mode_variable) != "every-launch" && !is_new_shape(request, call)) return {};
  double items = 1;
  std::uint64_t groups = 1;
  for (cl_uint i = 0; i < call.dimensions; ++i) {
    items *= static_cast<double>(call.global[i]);
    // If the driver chooses, its groups may have a single item.
    groups *=
        call.local ? (call.global[i] - 1) / std::max<size_t>(call.local[i], 1) + 1 : call.global[i];
  }
  const std::uint64_t room = room_for_cells(request.twin->device);
  CellPlan plan = plan_cells(request.bindings, groups, room);
  if (!request.facts->orders_by.empty()) {
    races_not_checked(request, "which orders its items by " + request.facts->orders_by);
  } else if (items > 0x1p31) {
    races_not_checked(request, "in a launch of over two billion items");
  } else if (room == 0 || !make_room_in_flight(plan.bytes, room)) {
    races_not_checked(request, "in some launches, for lack of memory");
  } else {
    if (!plan.left_out.empty())
      races_not_checked(request, "in its largest buffers, for lack of memory");
    return plan;
  }
  return {};
}

// Returns the cells, which `zeroed` will have cleared; or null if the driver has no memory for
// them.
cl_mem make_cells(const Request& request, const Launch& call, std::uint64_t bytes,
                  cl_event& zeroed) {
  cl_mem cells =
      REAL(clCreateBuffer, request.twin->context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  const cl_uint zero = 0;
  if (!cells || REAL(clEnqueueFillBuffer, call.queue, cells, &zero, sizeof zero, 0, bytes, 0,
                     nullptr, &zeroed) == CL_SUCCESS)
    return cells;
  REAL(clReleaseMemObject, cells);
  return nullptr;
}

cl_int set_arguments(cl_kernel twin, const Request& request, const CellPlan& plan, cl_mem log,
                     cl_mem cells) {
  cl_uint index = 0;
  cl_int status = CL_SUCCESS;
  const auto set = [&](size_t size, const void* value) {
    if (status == CL_SUCCESS) status = REAL(clSetKernelArg, twin, index++, size, value);
  };
  for (const ArgumentValue& value : request.arguments)
    set(value.size, value.bytes.empty() ? nullptr : value.bytes.data());

  cltour_Launch launch = request.launch;
  launch.groups_with_cells = plan.launch.groups_with_cells;
  launch.cells_of_group = plan.launch.cells_of_group;
  const Rewriting& rewriting = request.twin->rewriting;
  std::string given(reinterpret_cast<const char*>(&launch), sizeof launch);
  given.append(reinterpret_cast<const char*>(plan.memory.data()),
               plan.memory.size() * sizeof(cltour_Memory));
  given.resize(sizeof launch + rewriting.most_objects * sizeof(cltour_Memory));
  set(sizeof(cl_mem), &log);
  set(sizeof(cl_mem), cells ? &cells : &log);
  set(rewriting.spare_local_bytes, nullptr);
  set(given.size(), given.data());
  return status;
}

// Returns what the driver had against it, if anything.
std::string enqueue(Launch& call, const Request& request, const CellPlan& plan, bool finds_races,
                    Log& log) {
  std::size_t group = 1;
  for (cl_uint i = 0; call.local && i < call.dimensions; ++i) group *= call.local[i];
  cl_kernel twin = request.twin->handle(request.name, finds_races, group > CLTOUR_LARGE_GROUP);
  if (!twin) return "the driver does not build its checked copy" + request.twin->build_error;
  std::vector<cl_event> waits(call.waits, call.waits + call.wait_count);
  cl_event zeroed = nullptr, launched = nullptr;
  cl_mem cells = plan.bytes > 0 ? make_cells(request, call, plan.bytes, zeroed) : nullptr;
  if (zeroed) waits.push_back(zeroed);

  call.status = cells || plan.bytes == 0 ? set_arguments(twin, request, plan, log.buffer, cells)
                                         : CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (call.status == CL_SUCCESS) {
    call.status = REAL(clEnqueueNDRangeKernel, call.queue, twin, call.dimensions, call.offset,
                       call.global, call.local, static_cast<cl_uint>(waits.size()),
                       waits.empty() ? nullptr : waits.data(), &launched);
  }
  if (zeroed) REAL(clReleaseEvent, zeroed);
  if (cells) REAL(clReleaseMemObject, cells);
  if (call.status != CL_SUCCESS)
    return fmt::format("the driver refuses its checked copy, with error {}", call.status);

  ++log.page->enqueued;
  log.page->for_races += finds_races;
  if (log.copied) REAL(clReleaseEvent, std::exchange(log.copied, nullptr));
  REAL(clEnqueueReadBuffer, call.queue, log.buffer, CL_FALSE, 0, sizeof(cltour_Log), &log.page->log,
       1, &launched, &log.copied);
  log.queue = call.queue;
  if (log.copied) add_in_flight({log.page, launched, log.copied, plan.bytes});
  if (call.event)
    *call.event = launched;
  else
    REAL(clReleaseEvent, launched);
  return {};
}

void launch_twin(Launch& call) {
  Request request = with_checker([&](Checker& checker) { return gather(checker, call); });
  Twin& twin = *request.twin;
  if (twin.is_simulated) throw Unchecked{"its device is Oclgrind, which --kernels is for"};
  look_at_samplers(request);
  check_local_memory(request);
  // This may wait for earlier launches, whose callbacks may need the lock.
  const std::optional<CellPlan> for_races = plan_for_races(request, call);

  const std::scoped_lock lock(twin.mutex);
  Log* log = twin.free_log(request.name, call.queue, request.in_order);
  if (!log) throw Unchecked{"too many launches of it were waiting side by side"};
  request.launch.ordinal = ++twin.kernel(request.name).launches;
  const std::string not_for_races = for_races ? enqueue(call, request, *for_races, true, *log) : "";
  if (for_races && not_for_races.empty()) return;
  const std::string not_at_all =
      enqueue(call, request, plan_cells(request.bindings, 0, 0), false, *log);
  if (!not_at_all.empty()) throw Unchecked{not_at_all};
  if (for_races) races_not_checked(request, "as " + not_for_races);
}

// The driver must judge these as the program made them.
bool is_malformed_or_empty(const Launch& call) {
  return call.dimensions < 1 || call.dimensions > 3 || !call.global ||
         std::ranges::count(call.global, call.global + call.dimensions, 0) > 0 ||
         (call.wait_count == 0) != (call.waits == nullptr);
}

}  // namespace

void TwinLaunches::around(Launch& call, const PassOn& pass_on) {
  if (setting(mode_variable).empty() || is_malformed_or_empty(call)) return pass_on();
  try {
    launch_twin(call);
  } catch (const Unchecked& unchecked) {
    // It is counted first, since a kernel that is not checked may crash at once.
    const ReportId id = with_checker([&](Checker& checker) {
      return checker.journal.add(
          {.kind = "launch", .what = unchecked.why, .second = checker.as_party(call)});
    });
    pass_on();
    if (call.status != CL_SUCCESS)
      with_checker([&](Checker& checker) { checker.journal.withdraw(id); });
  }
}

void TwinLaunches::after(const SetKernelExecInfo& call) {
  with_checker([&](Checker& checker) {
    if (checker.kernels.contains(call.kernel))
      checker.kernels[call.kernel].has_execution_info = true;
  });
}

}  // namespace cltour::check
