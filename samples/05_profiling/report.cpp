#include "profiling.hpp"

using namespace cltour;

namespace {

std::string ms_text(double ms) {
  return fmt::format("{:.3f}", ms);
}

Json say_commands(const Measurements& measured) {
  const cl_ulong zero = event_times(measured.commands[0].event).queued;
  Table table = {
      {"command", "queued", "submitted", "started", "ended", "ran for", "the call took"}};
  Json::Array entries;
  for (const Command& command : measured.commands) {
    const EventTimes times = event_times(command.event);
    const double call_ms = command.call_returned - command.call_started;
    table.push_back({command.name});
    Json::Object entry = {{"name", command.name}};
    for (const auto& [key, ms] : {std::pair{"queued_ms", ms_between(zero, times.queued)},
                                  {"submitted_ms", ms_between(zero, times.submitted)},
                                  {"started_ms", ms_between(zero, times.started)},
                                  {"ended_ms", ms_between(zero, times.ended)},
                                  {"ran_ms", ms_between(times.started, times.ended)},
                                  {"call_ms", call_ms}}) {
      table.back().push_back(ms_text(ms));
      entry.emplace_back(key, ms);
    }
    entries.emplace_back(entry);
  }
  say("\nThree commands, in ms. The last column is the host's clock; the rest are the device's.");
  say_table(table, "lrrrrrr");
  const double start = measured.commands[0].call_started;
  say("On the host's clock, the calls had returned after {:.3f} ms, and clFinish after {:.3f} ms.",
      measured.commands.back().call_returned - start, measured.finished - start);
  return entries;
}

Json say_launches(const std::string& heading, const std::vector<Launch>& launches) {
  Table table = {{heading, "queued to start, ms", "start to end, ms"}};
  Json::Array entries;
  for (const Launch& launch : launches) {
    table.push_back({launch.name, ms_text(launch.waited_ms), ms_text(launch.ran_ms)});
    entries.emplace_back(Json::Object{
        {"name", launch.name}, {"waited_ms", launch.waited_ms}, {"ran_ms", launch.ran_ms}});
  }
  say("");
  say_table(table, "lrr");
  return entries;
}

Timeline timeline_of(const Measurements& measured) {
  Timeline timeline("A write, a kernel and a read on an in-order queue");
  for (const Command& command : measured.commands) {
    timeline.add("host", "enqueue", command.call_started, command.call_returned);
    timeline.add(command.name, command.name, command.event);
  }
  timeline.add("host", "clFinish", measured.commands.back().call_returned, measured.finished);
  return timeline;
}

}  // namespace

int report(const cl::Device& device, const Measurements& measured, const Options& options) {
  say_device(device);
  Json::Object members = {{"commands", say_commands(measured)}};
  const Timeline timeline = timeline_of(measured);
  say_timelines({timeline});
  members.emplace_back("launches", say_launches("launch", measured.repeats));
  members.emplace_back("local_sizes", say_launches("local size", measured.local_sizes));

  say("\nAsking a queue without profiling:");
  say_wrapped(measured.errors[0], "  ");
  say("Asking before the command has finished:");
  say_wrapped(measured.errors[1], "  ");
  members.emplace_back("errors", measured.errors);

  save_timelines({timeline}, options);
  return conclude(device, first_wrong(measured.verdicts), members);
}
