#include "mistakes.hpp"
#include "support/support.hpp"
#include "support/verify/overtake.hpp"

using namespace cltour;

namespace {

struct Variant {
  std::string name;
  void (*run)(Job&, const HostWork&);
  std::string description;
};

const std::vector<Variant> right_variants = {
    {"barrier", with_barriers, "two barriers and an event"},
    {"events", with_events, "a wait list on every command"},
    {"marker", with_markers, "markers named in wait lists"},
    {"host-wait", with_host_waits, "clWaitForEvents between the steps"},
    {"finish", with_finish, "clFinish between the steps"},
    {"in-order", in_order, "an in-order queue"}};
const std::vector<Variant> mistakes = {
    {"none", without_barrier, "no barrier before the read"},
    {"upload-wait", without_upload_wait, "no wait for the uploads"},
    {"kernel-event", without_kernel_event, "no event from the add to the multiply"}};

bool is_mistake(const Variant& variant) {
  return std::ranges::count(mistakes, variant.name, &Variant::name) > 0;
}

struct Run {
  TableRow row;
  Timeline timeline;
  Verdict verdict;
};

Run run_variant(const Variant& variant, const cl::Device& device, const cl::Program& program,
                std::size_t n) {
  Job job = make_job(program.getInfo<CL_PROGRAM_CONTEXT>(), device, program, random_floats(n, 1),
                     random_floats(n, 2), variant.run != in_order);
  std::vector<float> expected(n);
  double work_started = 0, work_ended = 0;
  const double started = host_ms();
  variant.run(job, [&] {
    work_started = host_ms();
    for (std::size_t i = 0; i < n; ++i) expected[i] = (job.a[i] + job.b[i]) * job.b[i];
    work_ended = host_ms();
  });
  const double ended = host_ms();
  Verdict verdict = compare(job.result, expected, 2);
  if (is_mistake(variant)) verdict = verdict_on_forced_race(verdict);
  job.queue.finish();

  Timeline timeline(variant.name + ": " + variant.description);
  timeline.add("host in OpenCL", "blocked", started, work_started);
  timeline.add("host in OpenCL", "blocked", work_ended, ended);
  timeline.add("host working", "work", work_started, work_ended);
  for (const auto& [name, event] : {std::pair{"upload a", job.uploads[0]},
                                    {"upload b", job.uploads[1]},
                                    {"add", job.added},
                                    {"multiply", job.multiplied},
                                    {"read", job.read}}) {
    timeline.add(name, name, event);
  }
  if (variant.run == with_barriers && !timeline.has_dummies) {
    const bool b_ended_last = event_times(job.uploads[1]).ended > event_times(job.uploads[0]).ended;
    timeline.waits = {{b_ended_last ? "upload b" : "upload a", "add", "barrier", "upload a"},
                      {"add", "multiply", "event"},
                      {"multiply", "read", "barrier", "upload a"}};
  }
  const double before = work_started - started, after = ended - work_ended;
  const TableRow row = {{"sync", variant.name, "way"},
                        {"", variant.description, "ordered by"},
                        {"blocked_ms", before + after},
                        {"blocked_before_work_ms", before, "blocked before its work", "{:.2f}"},
                        {"", after, "blocked after", "{:.2f}"},
                        {"total_ms", ended - started, "in all", "{:.2f}"},
                        result_field(verdict),
                        {"timeline", to_json(timeline)}};
  return {row, timeline, verdict};
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::string sync, omit;
  std::size_t n = 0;
  CommandLine command_line(
      "cltour-queue-sync", "Orders five commands on an out-of-order queue.",
      {"cltour-queue-sync", "cltour-queue-sync --sync events --svg events.svg",
       "cltour-queue-sync --sync none", "cltour-queue-sync --omit upload-wait"});
  command_line.common(options, Draws::timeline);
  command_line.choice("--sync", sync,
                      {"barrier", "events", "marker", "host-wait", "finish", "in-order", "none"},
                      "Run one way only");
  command_line.choice("--omit", omit, {"upload-wait", "kernel-event"},
                      "Leave a link out of the barrier chain");
  command_line.count("--size", n, "Elements (default 1048576)");
  command_line.parse(argc, argv);
  if (!omit.empty() && !sync.empty() && sync != "barrier") {
    throw bad_input("--omit breaks the barrier chain, so it cannot go with --sync {}", sync);
  }
  std::vector<Variant> variants = right_variants;
  if (const std::string& wanted = omit.empty() ? sync : omit; !wanted.empty()) {
    variants.insert(variants.end(), mistakes.begin(), mistakes.end());
    std::erase_if(variants, [&](const Variant& variant) { return variant.name != wanted; });
  }

  const cl::Device device = select_device(options.device);
  if (!supports_out_of_order(device) && sync != "in-order") {
    throw Error(Failure::unsupported,
                device_name(device) +
                    " has no out-of-order queues. Try --sync in-order, or another --device");
  }
  if (n == 0) n = suitable_length(device, 1 << 20);
  check_vectors_fit(8, n, device);
  const cl::Context context(device);
  const cl::Program program = build_program(context, options.kernel("add_multiply.cl"));

  Job warm_up = make_job(context, device, program, poisoned(n), poisoned(n), false);
  in_order(warm_up, [] {});  // A kernel's first launch is slow.
  Table table;
  std::vector<Timeline> timelines;
  std::vector<Verdict> verdicts;
  for (const Variant& variant : variants) {
    const Run run = run_variant(variant, device, program, n);
    table.push_back(run.row);
    timelines.push_back(run.timeline);
    verdicts.push_back(run.verdict);
  }

  report.show_device(device);
  // Six timelines would fill the terminal; the files have them all.
  say_timelines(report, timelines.size() > 1 ? std::vector{timelines[0], timelines[3]} : timelines);
  report.say("\nThe host's time, in ms:");
  report.show_table("runs", table);
  if (is_mistake(variants[0])) explain_forced_race(report, verdicts[0]);
  save_timelines(timelines, options.svg, options.trace);
  return report.show_verdict(first_wrong(verdicts));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
