#include "load_balance.hpp"
#include "support/timeline.hpp"

using namespace cltour;

namespace {

std::size_t rows_done(const Trial& trial, std::size_t device) {
  std::size_t rows = 0;
  for (const Batch& batch : trial.batches[device]) rows += batch.rows.count;
  return rows;
}

Timeline timeline_of(const std::string& title, const Trial& trial) {
  Timeline timeline(title);
  for (const std::size_t device : {0, 1}) {
    const std::string lane = device == 0 ? "first" : "second";
    for (const Batch& batch : trial.batches[device]) {
      timeline.add(lane, fmt::format("{}: {} rows", lane, batch.rows.count), batch.started,
                   batch.ended);
    }
  }
  return timeline;
}

}  // namespace

int report(const DevicePair& pair, const std::array<Worker, 2>& workers, const Operands& operands,
           const Trials& trials, const Options& options) {
  const std::array<std::pair<std::string, const Trial&>, 4> all = {
      {{"first alone", trials.alone[0]},
       {"second alone", trials.alone[1]},
       {"even split", trials.even},
       {options.share ? "given split" : "balanced split", trials.balanced}}};
  const double faster = std::min(trials.alone[0].ms, trials.alone[1].ms);
  const double ideal = 1 / (1 / trials.alone[0].ms + 1 / trials.alone[1].ms);

  Table table = {{"", "first's rows", "second's rows", "ms", "against the faster alone"}};
  std::vector<Timeline> timelines;
  std::vector<Verdict> verdicts;
  for (const auto& [name, trial] : all) {
    table.push_back({name, std::to_string(rows_done(trial, 0)), std::to_string(rows_done(trial, 1)),
                     fmt::format("{:.2f}", trial.ms), fmt::format("{:.2f}x", faster / trial.ms)});
    timelines.push_back(timeline_of(name, trial));
    verdicts.push_back(trial.verdict.correct ? trial.verdict
                                             : Verdict{false, name + ": " + trial.verdict.text});
  }
  table.push_back(
      {"ideal", "", "", fmt::format("{:.2f}", ideal), fmt::format("{:.2f}x", faster / ideal)});

  say_pair(pair);
  say_timelines(timelines);
  say("\n{}x{} times {}x{}, with the kernels {} and {}; transfers included", operands.m(),
      operands.k(), operands.k(), operands.n(), workers[0].choice.step->name,
      workers[1].choice.step->name);
  say_table(table, "lrrrr");
  if (!options.share && trials.balanced.ms > faster / 1.1)
    say("\nAt this size, using both is not worth it: it gains less than a tenth.");
  save_timelines(timelines, options);

  const double share =
      static_cast<double>(rows_done(trials.balanced, 0)) / static_cast<double>(operands.m());
  Json::Object members = to_json(pair);
  members.insert(
      members.end(),
      {{"alone_ms", Json::Array{trials.alone[0].ms, trials.alone[1].ms}},
       {"even_ms", trials.even.ms},
       {"balanced_ms", trials.balanced.ms},
       {"ideal_ms", ideal},
       {"share", options.share.value_or(share)},
       {"rows", Json::Array{rows_done(trials.balanced, 0), rows_done(trials.balanced, 1)}}});
  return conclude(first_wrong(verdicts), members);
}
