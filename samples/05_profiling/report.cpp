#include <cmath>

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

// The smallest size from which OpenCL wins at every size tried.
void say_break_even(const Measurements& measured, int terms) {
  const Duel* from = nullptr;
  const Duel* largest = nullptr;
  for (const Duel& duel : measured.duels) {
    if (duel.terms != terms) continue;
    largest = &duel;
    if (duel.opencl_ms >= duel.loop_ms) from = nullptr;
    if (duel.opencl_ms < duel.loop_ms && !from) from = &duel;
  }
  if (!from)
    return say("With {} terms, OpenCL has not overtaken the loop at the largest size.", terms);
  say("With {} terms, OpenCL wins from {} elements; at {}, {:.0f} runs repay the set-up.", terms,
      from->n, largest->n, std::ceil(measured.set_up_ms / (largest->loop_ms - largest->opencl_ms)));
}

Json say_duels(const Measurements& measured) {
  Table table = {{"terms", "elements", "plain loop", "OpenCL", "its transfers", "its kernel"}};
  Json::Array entries;
  for (const Duel& duel : measured.duels) {
    table.push_back({std::to_string(duel.terms), std::to_string(duel.n), ms_text(duel.loop_ms),
                     ms_text(duel.opencl_ms), ms_text(duel.transfers_ms), ms_text(duel.kernel_ms)});
    entries.emplace_back(Json::Object{{"terms", duel.terms},
                                      {"size", duel.n},
                                      {"loop_ms", duel.loop_ms},
                                      {"opencl_ms", duel.opencl_ms},
                                      {"transfers_ms", duel.transfers_ms},
                                      {"kernel_ms", duel.kernel_ms}});
  }
  say("\nA plain loop on one core against OpenCL, in ms. Setting OpenCL up took {:.0f} ms, once.",
      measured.set_up_ms);
  say_table(table, "rrrrrr");
  for (const int terms : {few_terms, many_terms}) say_break_even(measured, terms);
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

  members.emplace_back("set_up_ms", measured.set_up_ms);
  members.emplace_back("plain_loop", say_duels(measured));

  say("\nAsking a queue without profiling:");
  say_wrapped(measured.errors[0], "  ");
  say("Asking before the command has finished:");
  say_wrapped(measured.errors[1], "  ");
  members.emplace_back("errors", measured.errors);

  save_timelines({timeline}, options);
  std::vector<Verdict> verdicts;
  for (const Duel& duel : measured.duels) verdicts.push_back(duel.verdict);
  verdicts.insert(verdicts.end(), measured.verdicts.begin(), measured.verdicts.end());
  return conclude(device, first_wrong(verdicts), members);
}
