// What is done about each OpenCL function.
#include <fnmatch.h>

#include <memory>
#include <utility>

#include "tracer.hpp"

namespace cltour::trace {
namespace {

// An event that we hold keeps its queue and more alive, so those that can go do so first.
void release(Call& call) {
  auto* queue = call.get<cl_command_queue>("command_queue");
  collect_finished(Sweep::quick, queue);
  time_call(call, Activity::set_up);
  collect_finished(Sweep::quick, queue);  // Releasing a queue may wait for it.
}

void forget_kernel(Call& call) {
  with_tracer([&](Tracer& tracer) { tracer.kernel_facts.erase(call.get<cl_kernel>("kernel")); });
  call.pass_on();
}

// An argument with no value may be local memory, which changes how much of that the kernel takes.
void set_argument(Call& call) {
  call.get("arg_value") ? call.pass_on() : forget_kernel(call);
}

void query_object(Call& call) {
  constexpr std::array counts = {CL_CONTEXT_REFERENCE_COUNT, CL_MEM_REFERENCE_COUNT,
                                 CL_PROGRAM_REFERENCE_COUNT, CL_KERNEL_REFERENCE_COUNT};
  if (std::ranges::count(counts, call.get<int>("param_name"))) collect_before_counting();
  // Asked for a program's binaries, a driver may finish compiling it.
  if (call.function.name != "clGetProgramInfo") return call.pass_on();
  time_call(call, Activity::building);
}

void query_event(Call& call) {
  auto* event = call.get<cl_event>("event");
  auto* queue = call.get("param_name") == CL_EVENT_REFERENCE_COUNT ? queue_behind(event) : nullptr;
  if (queue) collect_before_counting(queue);
  call.pass_on();
  auto* answer = call.get<cl_uint*>("param_value");
  if (!answer || call.status() != CL_SUCCESS) return;
  if (call.get("param_name") == CL_EVENT_COMMAND_EXECUTION_STATUS && *answer == CL_COMPLETE)
    collect_finished(Sweep::quick, queue_behind(event));
  if (!queue) return;
  with_tracer([&](Tracer& tracer) {
    const auto backlog = tracer.backlogs.find(queue);
    if (backlog == tracer.backlogs.end()) return;
    const std::list<Command>& held = backlog->second.commands;
    if (std::ranges::find(held.rbegin(), held.rend(), event, &Command::event) != held.rend())
      --*answer;
  });
}

struct Registration {
  void(CL_CALLBACK* function)(cl_event, cl_int, void*);
  void* data;
};

// The runtime may call back from inside a call. What the callback does is the program's own again.
void CL_CALLBACK run_callback(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<Registration> registration(static_cast<Registration*>(data));
  const bool was_inside = std::exchange(inside_runtime, false);
  const std::optional<cl_int> outer_status = std::exchange(callback_status, status);
  registration->function(event, status, registration->data);
  callback_status = outer_status;
  inside_runtime = was_inside;
}

void set_callback(Call& call) {
  if (!call.get("pfn_notify")) return call.pass_on();
  auto* registration = new Registration{call.get<decltype(Registration::function)>("pfn_notify"),
                                        call.get<void*>("user_data")};
  call.set("pfn_notify", run_callback);
  call.set("user_data", registration);
  call.pass_on();
  if (call.status() != CL_SUCCESS) delete registration;
}

void ignore(Call& call) {
  call.pass_on();
}

template <Activity activity>
void count_as(Call& call) {
  time_call(call, activity);
}

// The first pattern that matches a function's name decides.
constexpr std::pair<const char*, Handler> handlers[] = {
    {"clEnqueue@(NDRangeKernel|Task|NativeKernel)", launch},
    {"clEnqueueWrite*", [](Call& call) { transfer(call, "write"); }},
    {"clEnqueueRead*", [](Call& call) { transfer(call, "read"); }},
    {"clEnqueue@(Copy*|SVMMemcpy)", [](Call& call) { transfer(call, "copy"); }},
    {"clEnqueue*Fill*", [](Call& call) { transfer(call, "fill"); }},
    {"clEnqueue*Map*", [](Call& call) { transfer(call, "map"); }},
    {"clEnqueue*Unmap*", [](Call& call) { transfer(call, "unmap"); }},
    {"clEnqueue*Migrate*", [](Call& call) { transfer(call, "migrate"); }},
    {"clFinish|clWaitForEvents", wait_for_device},
    {"clFlush|clEnqueue*", count_as<Activity::waiting>},

    {"clCreateCommandQueue*", create_queue},
    {"clGetCommandQueueInfo", query_queue},
    {"clGetEventProfilingInfo", query_profiling},
    {"clGetEventInfo", query_event},
    {"clGet@(Context|MemObject|Program|Kernel)Info", query_object},
    {"clSetEventCallback", set_callback},

    {"clCreateProgram*", create_program},
    {"clBuildProgram|clCompileProgram", build},
    {"clLinkProgram", count_as<Activity::building>},
    {"clCreate@(Buffer|Image)*", create_memory},
    {"clRetainMemObject", retain_memory},
    {"clReleaseMemObject", release_memory},
    {"clSetKernelArg", set_argument},
    {"clReleaseKernel", forget_kernel},
    {"clRelease@(Context|CommandQueue|Program)", release},
    {"clCreateUserEvent", ignore},
    {"clCreate*|clGet*IDs|clSVM*|clUnload*", count_as<Activity::set_up>}};

}  // namespace

Handler handler_for(std::string_view function) {
  for (const auto& [pattern, handler] : handlers) {
    const std::string any_of = std::string("@(") + pattern + ")";
    if (fnmatch(any_of.c_str(), function.data(), FNM_EXTMATCH) == 0) return handler;
  }
  return ignore;
}

}  // namespace cltour::trace
