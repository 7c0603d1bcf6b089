#include <fmt/ranges.h>

#include "cluster.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

std::string data_of(const Comparison& comparison) {
  return format_bytes(comparison.length * sizeof(cl_uint));
}

Timeline timeline_of(const Comparison& comparison, const std::vector<Worker>& workers) {
  Timeline timeline(
      fmt::format("{} of data, {} steps a value", data_of(comparison), comparison.steps));
  // A label's first word chooses its colour.
  timeline.add("device 0 alone", "alone", 0, comparison.alone.ms);
  for (std::size_t i = 0; i < workers.size(); ++i) {
    const std::string& name = workers[i].name;
    for (const Trip& trip : comparison.together.trips[i])
      timeline.add(name, name.substr(0, name.find(' ')) + " chunk", trip.left, trip.returned);
  }
  return timeline;
}

}  // namespace

void show_comparisons(Report& report, const std::vector<Comparison>& comparisons,
                      const std::vector<Worker>& workers, const CommonOptions& options) {
  Table table;
  std::vector<Timeline> timelines;
  bool any_loss = false;
  for (const Comparison& comparison : comparisons) {
    std::vector<std::size_t> chunks;
    chunks.reserve(comparison.together.trips.size());
    for (const std::vector<Trip>& trips : comparison.together.trips) chunks.push_back(trips.size());
    const double gain = comparison.alone.ms / comparison.together.ms;
    any_loss = any_loss || gain < 1;
    table.push_back(
        {{"bytes", comparison.length * sizeof(cl_uint), "data", ShownAs{data_of(comparison)}},
         {"steps", comparison.steps, "steps"},
         {"alone_ms", comparison.alone.ms, "device 0 alone ms", "{:.1f}"},
         {"together_ms", comparison.together.ms, "together ms", "{:.1f}"},
         {"gain", gain, "gain", "{:.2f}x"},
         {"chunks", chunks, "chunks of each", ShownAs{fmt::format("{}", fmt::join(chunks, " "))}}});
    timelines.push_back(timeline_of(comparison, workers));
  }
  say_timelines(report, timelines);
  report.say("\nThe same arithmetic, on less and less data; transfers included");
  report.show_table("jobs", table);
  if (workers.size() == 1) {
    report.say(
        "\nWith one device there is nobody to share with, so both columns show the same run.");
  } else if (any_loss) {
    report.say(
        "\nWhere the gain is below 1, waiting for the others costs more than their help saves.");
  }
  save_timelines(timelines, options.svg, options.trace);
}
