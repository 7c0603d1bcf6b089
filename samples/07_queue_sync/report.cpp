#include "queue_sync.hpp"
#include "support/overtake.hpp"

using namespace cltour;

namespace {

Timeline timeline_of(const Outcome& outcome) {
  const Job& job = outcome.job;
  Timeline timeline(fmt::format("{}: {}", outcome.way.name, outcome.way.description));
  timeline.add("host in OpenCL", "blocked", outcome.started, job.work_started);
  timeline.add("host in OpenCL", "blocked", job.work_ended, outcome.ended);
  timeline.add("host working", "work", job.work_started, job.work_ended);
  timeline.add("upload a", "upload a", job.uploads[0]);
  timeline.add("upload b", "upload b", job.uploads[1]);
  timeline.add("add", "add", job.added);
  timeline.add("multiply", "multiply", job.multiplied);
  timeline.add("read", "read", job.read);
  return timeline;
}

}  // namespace

int report(const cl::Device& device, const std::vector<Outcome>& outcomes, const Options& options) {
  Table table = {
      {"way", "ordered by", "blocked before its work", "blocked after", "in all", "result"}};
  std::vector<Timeline> timelines;
  std::vector<Verdict> verdicts;
  Json::Array entries;
  for (const Outcome& outcome : outcomes) {
    const Job& job = outcome.job;
    const double before = job.work_started - outcome.started;
    const double after = outcome.ended - job.work_ended;
    const double total = outcome.ended - outcome.started;
    verdicts.push_back(compare(job.result, job.expected, 2));
    timelines.push_back(timeline_of(outcome));
    table.push_back({outcome.way.name, outcome.way.description, fmt::format("{:.2f}", before),
                     fmt::format("{:.2f}", after), fmt::format("{:.2f}", total),
                     verdicts.back().correct ? "right" : "WRONG"});
    entries.emplace_back(Json::Object{{"sync", outcome.way.name},
                                      {"blocked_ms", before + after},
                                      {"blocked_before_work_ms", before},
                                      {"total_ms", total},
                                      {"correct", verdicts.back().correct},
                                      {"timeline", to_json(timelines.back())}});
  }

  say_device(device);
  // Six timelines would fill the terminal; the files have them all.
  say_timelines(timelines.size() > 1 ? std::vector{timelines[0], timelines[3]} : timelines);
  say("\nThe host's time, in ms:");
  say_table(table, "llrrrl");
  if (outcomes[0].way.is_mistake) explain_forced_race(verdicts[0]);
  save_timelines(timelines, options);
  return conclude(device, first_wrong(verdicts), {{"runs", entries}});
}
