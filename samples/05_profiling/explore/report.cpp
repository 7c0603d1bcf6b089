#include "profiling.hpp"

using namespace cltour;

namespace {

// A row of the table from an entry of the JSON report.
std::vector<std::string> row_of(const Json& entry) {
  std::vector<std::string> row;
  for (const Json& value : entry) {
    row.push_back(value.is_string()         ? value.get<std::string>()
                  : value.is_number_float() ? fmt::format("{:.3f}", value.get<double>())
                                            : std::to_string(value.get<std::size_t>()));
  }
  return row;
}

void say_entries(const Json& entries, const std::vector<std::string>& heading) {
  Table table = {heading};
  for (const Json& entry : entries) table.push_back(row_of(entry));
  say_table(table, "l" + std::string(heading.size() - 1, 'r'));
}

Json say_commands(const RoundTrip& trip, Timeline& timeline) {
  Json entries;
  for (const auto& [name, command] :
       {std::pair{"write", trip.write}, {"kernel", trip.kernel}, {"read", trip.read}}) {
    const Timestamps times = timestamps_of(command.event, trip.write.event);
    entries.push_back({{"name", name},
                       {"queued_ms", times.queued},
                       {"submitted_ms", times.submitted},
                       {"started_ms", times.started},
                       {"ended_ms", times.ended},
                       {"ran_ms", times.ended - times.started},
                       {"call_ms", command.call_returned - command.call_started}});
    timeline.add("host", "enqueue", command.call_started, command.call_returned);
    timeline.add(name, name, command.event);
  }
  timeline.add("host", "clFinish", trip.read.call_returned, trip.finished);
  say("\nThree commands, in ms. The last column is the host's clock; the rest are the device's.");
  say_entries(entries,
              {"command", "queued", "submitted", "started", "ended", "ran for", "the call took"});
  say("On the host's clock, the calls had returned after {:.3f} ms, and clFinish after {:.3f} ms.",
      trip.read.call_returned - trip.write.call_started, total_ms(trip));
  say_timelines({timeline});
  return entries;
}

Json say_launches(const std::string& heading, const Launches& launches) {
  Json entries;
  for (const auto& [name, times] : launches) {
    entries.push_back(
        {{"name", name}, {"waited_ms", times.started}, {"ran_ms", times.ended - times.started}});
  }
  say("");
  say_entries(entries, {heading, "queued to start, ms", "start to end, ms"});
  return entries;
}

// The smallest size from which OpenCL wins at every size tried.
void say_break_even(const Measurements& measured, int terms) {
  const Comparison* from = nullptr;
  const Comparison* largest = nullptr;
  for (const Comparison& one : measured.comparisons) {
    if (one.terms != terms) continue;
    largest = &one;
    from = total_ms(one.opencl) >= one.loop_ms ? nullptr : from ? from : &one;
  }
  if (!from)
    return say("With {} terms, OpenCL has not overtaken the loop at the largest size.", terms);
  say("With {} terms, OpenCL wins from {} elements; at {}, {:.0f} runs repay the set-up.", terms,
      from->n, largest->n,
      std::ceil(measured.set_up_ms / (largest->loop_ms - total_ms(largest->opencl))));
}

Json say_comparisons(const Measurements& measured) {
  Json entries;
  for (const auto& [terms, n, loop_ms, trip] : measured.comparisons) {
    entries.push_back({{"terms", terms},
                       {"size", n},
                       {"loop_ms", loop_ms},
                       {"opencl_ms", total_ms(trip)},
                       {"transfers_ms", elapsed_ms(trip.write.event) + elapsed_ms(trip.read.event)},
                       {"kernel_ms", elapsed_ms(trip.kernel.event)}});
  }
  say("\nA plain loop on one core against OpenCL, in ms. Setting OpenCL up took {:.0f} ms, once.",
      measured.set_up_ms);
  say_entries(entries,
              {"terms", "elements", "plain loop", "OpenCL", "its transfers", "its kernel"});
  for (const int terms : {few_terms, many_terms}) say_break_even(measured, terms);
  return entries;
}

}  // namespace

int report(const cl::Device& device, const Measurements& measured, const CommonOptions& options) {
  say_device(device);
  Timeline timeline("A write, a kernel and a read on an in-order queue");
  const Json members = {{"commands", say_commands(measured.trip, timeline)},
                        {"launches", say_launches("launch", measured.repeats)},
                        {"local_sizes", say_launches("local size", measured.local_sizes)},
                        {"set_up_ms", measured.set_up_ms},
                        {"plain_loop", say_comparisons(measured)},
                        {"errors", measured.errors}};
  say("\nAsking a queue without profiling:");
  say_wrapped(measured.errors[0], "  ");
  say("Asking before the command has finished:");
  say_wrapped(measured.errors[1], "  ");
  save_timelines({timeline}, options.svg, options.trace);
  return conclude(device, first_wrong(measured.verdicts), members);
}
