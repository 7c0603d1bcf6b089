#include "support/draw/timeline.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "cltour/profiling.hpp"
#include "support/os/stopwatch.hpp"
#include "support/report/console.hpp"

namespace cltour {

void Timeline::add(const std::string& lane, const std::string& label, const cl::Event& event) {
  has_dummies = has_dummies || has_dummy_times(event);
  if (has_dummies) return;
  const EventTimes times = event_times(event);
  const ClockPair& clocks = clocks_of(event.getInfo<CL_EVENT_COMMAND_QUEUE>());
  const auto on_host = [&](cl_ulong ns) {
    return clocks.host_ms + ms_between(clocks.device_ns, ns);
  };
  // A marker or a barrier does no work, and some runtimes give it no start.
  const cl_ulong started = std::max(times.started, times.queued);
  spans.push_back({lane, label, on_host(times.queued), on_host(started),
                   on_host(std::max(times.ended, started))});
}

void Timeline::add(const std::string& lane, const std::string& label, double start_ms,
                   double end_ms) {
  spans.push_back({lane, label, start_ms, start_ms, end_ms});
}

// OpenCL 1.2 cannot read a device's clock. But QUEUED is stamped during the enqueue call, so a
// short call pins it to the host's clock to within that call's length.
const Timeline::ClockPair& Timeline::clocks_of(const cl::CommandQueue& queue) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const auto [entry, is_new] = clocks_.try_emplace(device());
  if (!is_new) return entry->second;

  const cl::Buffer scratch(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, sizeof(cl_int));
  const cl_int zero = 0;
  double shortest = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 4; ++attempt) {
    cl::Event probe;
    const double before = host_ms();
    queue.enqueueWriteBuffer(scratch, CL_FALSE, 0, sizeof zero, &zero, nullptr, &probe);
    const double call = host_ms() - before;
    probe.wait();
    if (call < shortest) entry->second = {event_times(probe).queued, before + call / 2};
    shortest = std::min(shortest, call);
  }
  return entry->second;
}

std::vector<std::string> Timeline::lanes() const {
  std::vector<std::string> names;
  for (const Span& span : spans) {
    if (std::count(names.begin(), names.end(), span.lane) == 0) names.push_back(span.lane);
  }
  return names;
}

double Timeline::origin() const {
  double earliest = std::numeric_limits<double>::infinity();
  for (const Span& span : spans) earliest = std::min(earliest, span.queued);
  return earliest;
}

double Timeline::length() const {
  const double zero = origin();
  double longest = 1e-6;
  for (const Span& span : spans) longest = std::max(longest, span.end - zero);
  return longest;
}

Json to_json(const Timeline& timeline) {
  if (timeline.has_dummies) return nullptr;
  const double zero = timeline.origin();
  Json spans = Json::array();
  for (const Span& span : timeline.spans) {
    spans.push_back({{"lane", span.lane},
                     {"name", span.label},
                     {"queued_ms", span.queued - zero},
                     {"start_ms", span.start - zero},
                     {"end_ms", span.end - zero}});
  }
  return spans;
}

Json ms_or_null(const cl::Event& event) {
  if (!has_dummy_times(event)) return elapsed_ms(event);
  static bool noted = false;
  if (!std::exchange(noted, true))
    note("this driver gives only dummy timestamps, so the kernels' times are left out");
  return nullptr;
}

}  // namespace cltour
