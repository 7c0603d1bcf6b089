#include "lesson.hpp"
#include "support/cli/device_pair.hpp"
#include "support/support.hpp"
#include "support/verify/overtake.hpp"

using namespace cltour;

namespace {

void run_with_wait(Job& job) {
  job.one_context ? run_in_one_context(job) : run_across_contexts(job);
}

// The mistake. A gate holds the first queue back, so that the race is lost every time.
void run_without_wait(Job& job) {
  const cl::UserEvent gate(job.first.context);
  const std::vector<cl::Event> after_gate = {gate};
  job.first.queue.enqueueBarrierWithWaitList(&after_gate);
  enqueue_first_half(job);
  enqueue_second_half(job);
  let_overtake(job.read, gate);
  job.first.queue.finish();
  job.read.wait();
}

Timeline timeline_of(const Job& job, bool waited) {
  Timeline timeline(!waited ? "The second queue waits for nothing"
                    : job.one_context
                        ? "The second queue waits for the first queue's marker"
                        : "A callback starts the second queue when the first has finished");
  timeline.add("first: write", "write", job.written);
  timeline.add("first: add", "add", job.added);
  if (!job.one_context) {
    timeline.add("first: read", "read", job.fetched);
    timeline.add("second: write", "write", job.passed_on);
  }
  timeline.add("second: multiply", "multiply", job.multiplied);
  timeline.add("second: read", "read", job.read);
  if (waited && job.one_context) timeline.waits = {{"first: add", "second: multiply", "marker"}};
  if (waited && !job.one_context) timeline.waits = {{"first: read", "second: write", "callback"}};
  return timeline;
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::string devices, sync = "marker";
  std::size_t n = 4096;
  CommandLine command_line(
      "cltour-dual-device", "Makes one device's queue wait for another's.",
      {"cltour-dual-device", "cltour-dual-device --devices gpu,cpu --size 1000000",
       "cltour-dual-device --sync none"});
  command_line.common(options, Draws::timeline);
  command_line.text("--devices", "A,B", devices, "The two devices, each as --device takes it");
  command_line.choice("--sync", sync, {"marker", "none"}, "What the second queue waits for");
  command_line.count("--size", n, "Elements");
  command_line.parse(argc, argv);

  const DevicePair pair = pair_devices(devices, options.device, split_in_two);
  for (const cl::Device& device : pair.devices) check_vectors_fit(4, n, device);
  const std::array<Side, 2> sides = set_up(pair.devices, options.kernel("add_multiply.cl"));
  const std::vector<float> a = random_floats(n, 1), b = random_floats(n, 2);
  Job warm_up = make_job(sides, a, b);  // A kernel's first launch is slow.
  run_with_wait(warm_up);

  const bool waits = sync == "marker";
  Job job = make_job(sides, a, b);
  waits ? run_with_wait(job) : run_without_wait(job);
  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) expected[i] = (a[i] + b[i]) * (a[i] + b[i]);
  const Verdict verdict = compare(job.result, expected, 2);

  show_pair(report, pair);
  const Timeline timeline = timeline_of(job, waits);
  say_timelines(report, {timeline});
  if (!waits) explain_forced_race(report, verdict);
  save_timelines({timeline}, options.svg, options.trace);
  report.add({{"sync", sync}, {"timeline", to_json(timeline)}});
  return report.show_verdict(waits ? verdict : verdict_on_forced_race(verdict));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
