#include "tracer.hpp"

#include <chrono>
#include <cstring>
#include <nlohmann/json.hpp>

cltour::intercept::Process* cltour::intercept::make_process() {
  return new trace::Tracer;
}

namespace cltour::trace {
namespace {

std::int64_t thread_number() {
  static std::atomic<std::int64_t> threads;
  thread_local const std::int64_t number = ++threads;
  return number;
}

}  // namespace

std::int64_t number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text ? std::atoll(text) : 0;
}

std::int64_t now_ns() {
  static const std::int64_t start = number_in(start_variable);
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() -
         start;
}

Tracer::Tracer() : most_intervals_(number_in(most_intervals_variable)) {
  busy = &add<Busy>();
}

void* Tracer::add(RecordHead::Type type, std::size_t size, std::string_view about) {
  const std::size_t whole = (sizeof(RecordHead) + size + about.size() + 7) / 8 * 8;
  if (whole > static_cast<std::size_t>(chunk_end_ - free_)) {
    free_ = static_cast<char*>(file_.extend(chunk_size));
    chunk_end_ = free_ + chunk_size;
  }
  char* record = std::exchange(free_, free_ + whole);
  std::ranges::copy(about, record + sizeof(RecordHead) + size);
  new (record) RecordHead{type, static_cast<std::uint32_t>(whole)};
  return record + sizeof(RecordHead);
}

Place& Tracer::place(const Site* site, Activity activity, std::string_view name,
                     const Device* device) {
  Place*& known = places_[{site, activity, name.data(), device}];
  if (known) return *known;
  known = &add<Place>(as_text({{"call", site->call},
                               {"frames", frames_of(*site)},
                               {"activity", activity},
                               {"name", name},
                               {"device", device ? device->name : ""},
                               {"compute_units", device ? device->compute_units : 0}}));
  known->number = std::ssize(places_) - 1;
  return *known;
}

Kernel& Tracer::kernel(std::string_view name, const Device& device) {
  Kernel*& known = kernels_[{name, &device}];
  if (!known) known = &add<Kernel>(as_text({{"name", name}, {"device", device.name}}));
  return *known;
}

std::int64_t Tracer::keep(const Interval& interval) {
  if (intervals_ < most_intervals_) add<Interval>() = interval;
  return intervals_++;
}

TimedCall time_call(const Call& call, const PassOn& pass_on, Activity activity) {
  TimedCall timed;
  with_tracer([&](Tracer& tracer) {
    timed.site = tracer.sites.here(call.name);
    timed.place = &tracer.place(timed.site, activity);
    ++timed.place->open_calls;
    timed.place->open_since = timed.start = now_ns();
  });
  pass_on();
  timed.end = now_ns();
  with_tracer([&](Tracer& tracer) {
    --timed.place->open_calls;
    ++timed.place->calls;
    timed.place->host_ns += timed.ns();
    tracer.busy->add(activity, timed.start, timed.end);
    timed.interval =
        tracer.keep({timed.place->number, thread_number(), -1, timed.start, timed.end});
  });
  return timed;
}

}  // namespace cltour::trace
