#include "dual_device.hpp"
#include "support/overtake.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-dual-device", "Makes one device's queue wait for another's.",
      {"cltour-dual-device", "cltour-dual-device --devices gpu,cpu --size 1000000",
       "cltour-dual-device --sync none"});
  options.add_to(command_line);
  command_line.choice("--sync", options.sync, {"marker", "none"},
                      "What the second queue waits for");
  command_line.count("--size", options.size, "Elements");
  command_line.parse(argc, argv);
  return options;
}

int report(const DevicePair& pair, const Job& job, const Options& options) {
  const bool waited = options.sync == "marker";
  Timeline timeline(waited ? "The second queue waits for the first queue's marker"
                           : "The second queue waits for nothing");
  timeline.add("first: write", "write", job.written);
  timeline.add("first: add", "add", job.added);
  if (pair.pairing == Pairing::cross_platform) {
    timeline.add("first: read", "read", job.fetched);
    timeline.add("second: write", "write", job.passed_on);
  }
  timeline.add("second: multiply", "multiply", job.multiplied);
  timeline.add("second: read", "read", job.read);

  std::vector<float> expected(job.n);
  for (std::size_t i = 0; i < job.n; ++i) {
    const float sum = job.host_a[i] + job.host_b[i];
    expected[i] = sum * sum;
  }
  const Verdict verdict = compare(job.result, expected, 2);

  say_pair(pair);
  say_timelines({timeline});
  if (!waited) explain_forced_race(verdict);
  save_timelines({timeline}, options);
  Json::Object members = to_json(pair);
  members.emplace_back("sync", options.sync);
  members.emplace_back("timeline", to_json(timeline));
  return conclude(verdict, members);
}
