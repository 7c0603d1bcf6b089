#include "load_balance.hpp"

using namespace cltour;

namespace {

std::size_t rows_done(const Trial& trial, std::size_t device) {
  std::size_t rows = 0;
  for (const Batch& batch : trial.batches[device]) rows += batch.rows.count;
  return rows;
}

Timeline timeline_of(const Trial& trial) {
  Timeline timeline(trial.name);
  for (const std::size_t device : {0, 1}) {
    const std::string name = device == 0 ? "first" : "second";
    for (const Batch& batch : trial.batches[device]) {
      timeline.add(name + " device", fmt::format("{} device: {} rows", name, batch.rows.count),
                   batch.started, batch.ended);
    }
  }
  return timeline;
}

}  // namespace

Json say_trials(const std::vector<Trial>& trials, const std::string& heading,
                const CommonOptions& options) {
  const double faster = std::min(trials[0].ms, trials[1].ms);
  const double ideal = 1 / (1 / trials[0].ms + 1 / trials[1].ms);
  Table table = {{"", "first's rows", "second's rows", "ms", "against the faster alone"}};
  std::vector<Timeline> timelines;
  for (const Trial& trial : trials) {
    table.push_back({trial.name, std::to_string(rows_done(trial, 0)),
                     std::to_string(rows_done(trial, 1)), fmt::format("{:.2f}", trial.ms),
                     fmt::format("{:.2f}x", faster / trial.ms)});
    timelines.push_back(timeline_of(trial));
  }
  table.push_back(
      {"ideal", "", "", fmt::format("{:.2f}", ideal), fmt::format("{:.2f}x", faster / ideal)});
  say_timelines(timelines);
  say("\n{}", heading);
  say_table(table, "lrrrr");
  const Trial& last = trials.back();
  if (last.name == "balanced split" && last.ms > faster / 1.1) {
    say("\nAt this size, using both is not worth it: it gains less than a tenth.");
  }
  save_timelines(timelines, options.svg, options.trace);

  const std::size_t rows = rows_done(last, 0), other_rows = rows_done(last, 1);
  return {{"alone_ms", {trials[0].ms, trials[1].ms}},
          {"even_ms", trials[2].ms},
          {"balanced_ms", last.ms},
          {"ideal_ms", ideal},
          {"share", static_cast<double>(rows) / static_cast<double>(rows + other_rows)},
          {"rows", {rows, other_rows}}};
}
