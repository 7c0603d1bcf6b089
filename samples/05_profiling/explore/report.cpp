#include "profiling.hpp"

using namespace cltour;

namespace {

void show_commands(Report& report, const RoundTrip& trip, Timeline& timeline) {
  Table table;
  for (const auto& [name, command] :
       {std::pair{"write", trip.write}, {"kernel", trip.kernel}, {"read", trip.read}}) {
    const Timestamps times = timestamps_of(command.event, trip.write.event);
    table.push_back(
        {{"name", name, "command"},
         {"queued_ms", times.queued, "queued", "{:.3f}"},
         {"submitted_ms", times.submitted, "submitted", "{:.3f}"},
         {"started_ms", times.started, "started", "{:.3f}"},
         {"ended_ms", times.ended, "ended", "{:.3f}"},
         {"ran_ms", times.ended - times.started, "ran for", "{:.3f}"},
         {"call_ms", command.call_returned - command.call_started, "the call took", "{:.3f}"}});
    timeline.add("host", "enqueue", command.call_started, command.call_returned);
    timeline.add(name, name, command.event);
  }
  timeline.add("host", "clFinish", trip.read.call_returned, trip.finished);
  report.say(
      "\nThree commands, in ms. The last column is the host's clock; the rest are the device's.");
  report.show_table("commands", table);
  report.say(
      "On the host's clock, the calls had returned after {:.3f} ms, and clFinish after {:.3f} ms.",
      trip.read.call_returned - trip.write.call_started, total_ms(trip));
  say_timelines(report, {timeline});
}

void show_launches(Report& report, const char* key, const char* heading, const Launches& launches) {
  Table table;
  for (const auto& [name, times] : launches) {
    table.push_back({{"name", name, heading},
                     {"waited_ms", times.started, "queued to start, ms", "{:.3f}"},
                     {"ran_ms", times.ended - times.started, "start to end, ms", "{:.3f}"}});
  }
  report.say("");
  report.show_table(key, table);
}

// The smallest size from which OpenCL wins at every size tried.
void say_break_even(const Report& report, const Measurements& measured, int terms) {
  const Comparison* from = nullptr;
  const Comparison* largest = nullptr;
  for (const Comparison& one : measured.comparisons) {
    if (one.terms != terms) continue;
    largest = &one;
    from = total_ms(one.opencl) >= one.loop_ms ? nullptr : from ? from : &one;
  }
  if (!from)
    return report.say("With {} terms, OpenCL has not overtaken the loop at the largest size.",
                      terms);
  report.say("With {} terms, OpenCL wins from {} elements; at {}, {:.0f} runs repay the set-up.",
             terms, from->n, largest->n,
             std::ceil(measured.set_up_ms / (largest->loop_ms - total_ms(largest->opencl))));
}

void show_comparisons(Report& report, const Measurements& measured) {
  Table table;
  for (const auto& [terms, n, loop_ms, trip] : measured.comparisons) {
    const double transfers_ms = elapsed_ms(trip.write.event) + elapsed_ms(trip.read.event);
    table.push_back({{"terms", terms, "terms"},
                     {"size", n, "elements"},
                     {"loop_ms", loop_ms, "plain loop", "{:.3f}"},
                     {"opencl_ms", total_ms(trip), "OpenCL", "{:.3f}"},
                     {"transfers_ms", transfers_ms, "its transfers", "{:.3f}"},
                     {"kernel_ms", elapsed_ms(trip.kernel.event), "its kernel", "{:.3f}"}});
  }
  report.say(
      "\nA plain loop on one core against OpenCL, in ms. Setting OpenCL up took {:.0f} ms, once.",
      measured.set_up_ms);
  report.add({{"set_up_ms", measured.set_up_ms}});
  report.show_table("plain_loop", table);
  for (const int terms : {few_terms, many_terms}) say_break_even(report, measured, terms);
}

}  // namespace

int show_measurements(Report& report, const cl::Device& device, const Measurements& measured,
                      const CommonOptions& options) {
  report.show_device(device);
  Timeline timeline("A write, a kernel and a read on an in-order queue");
  show_commands(report, measured.trip, timeline);
  show_launches(report, "launches", "launch", measured.repeats);
  show_launches(report, "local_sizes", "local size", measured.local_sizes);
  show_comparisons(report, measured);
  report.add({{"errors", measured.errors}});
  report.say("\nAsking a queue without profiling:");
  report.say_wrapped(measured.errors[0], "  ");
  report.say("Asking before the command has finished:");
  report.say_wrapped(measured.errors[1], "  ");
  save_timelines({timeline}, options.svg, options.trace);
  return report.show_verdict(first_wrong(measured.verdicts));
}
