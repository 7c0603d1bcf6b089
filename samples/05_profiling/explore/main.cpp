#include "drafts.hpp"
#include "lesson.hpp"
#include "plain_loop.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

double running_ms(const Timestamps& times) {
  return times.ended - times.started;
}

double total_ms(const RoundTrip& trip) {
  return trip.finished - trip.write.call_started;
}

Verdict check_polynomial(const Job& job, int terms) {
  std::vector<float> expected(job.x.size());
  plain_loop(terms, job.x.data(), expected.data(), expected.size());
  // Each term halves the error of the one before, so it stays within a few roundings.
  return compare(job.y, expected, 16);
}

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
         {"ran_ms", running_ms(times), "ran for", "{:.3f}"},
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

TableRow launch_row(const char* heading, const std::string& name, const Timestamps& times) {
  return {{"name", name, heading},
          {"waited_ms", times.started, "queued to start, ms", "{:.3f}"},
          {"ran_ms", running_ms(times), "start to end, ms", "{:.3f}"}};
}

// The same work in groups of different sizes. 0 stands for the runtime's own choice.
Verdict try_local_sizes(Report& report, const cl::CommandQueue& queue, Job& job) {
  const std::size_t n = job.x.size();
  const std::size_t limit = fitting_group(job.kernel, queue.getInfo<CL_QUEUE_DEVICE>(), 256)[0];
  Table table;
  std::vector<Verdict> verdicts;
  for (const std::size_t local : {1, 4, 16, 64, 256, 0}) {
    if (local > limit || (local != 0 && n % local != 0)) continue;
    queue.enqueueFillBuffer(job.device_y, poison_bits, 0, bytes_of(job.y));
    queue.finish();
    const auto launch = [&] {
      return time_launch(queue, job.kernel, n, local ? local : cl::NullRange);
    };
    table.push_back(launch_row("local size", local ? std::to_string(local) : "runtime's choice",
                               median_run(5, launch, running_ms)));
    queue.enqueueReadBuffer(job.device_y, CL_TRUE, 0, bytes_of(job.y), job.y.data());
    verdicts.push_back(check_polynomial(job, many_terms));
  }
  report.say("");
  report.show_table("local_sizes", table);
  return first_wrong(verdicts);
}

// Adds a row for each size, and returns a sentence on where OpenCL begins to pay.
std::string compare_with_loop(const cl::CommandQueue& queue, const cl::Program& program, int terms,
                              double set_up_ms, Table& table, std::vector<Verdict>& verdicts) {
  const std::size_t limit = suitable_length(queue.getInfo<CL_QUEUE_DEVICE>(), 1 << 22);
  std::vector<std::size_t> wins;  // The sizes since OpenCL last lost.
  double saved_ms = 0;
  for (std::size_t n = 1024; n <= limit; n *= 16) {
    Job job = make_job(queue.getInfo<CL_QUEUE_CONTEXT>(), program, random_floats(n, 2));
    std::vector<float> by_loop(n);
    const double loop_ms = median_run(3, [&] {
      const Stopwatch stopwatch;
      plain_loop(terms, job.x.data(), by_loop.data(), n);
      return stopwatch.ms();
    });
    const RoundTrip trip = median_run(
        3, [&] { return round_trip(queue, job); }, total_ms);
    const double transfers_ms = elapsed_ms(trip.write.event) + elapsed_ms(trip.read.event);
    table.push_back({{"terms", terms, "terms"},
                     {"size", n, "elements"},
                     {"loop_ms", loop_ms, "plain loop", "{:.3f}"},
                     {"opencl_ms", total_ms(trip), "OpenCL", "{:.3f}"},
                     {"transfers_ms", transfers_ms, "its transfers", "{:.3f}"},
                     {"kernel_ms", elapsed_ms(trip.kernel.event), "its kernel", "{:.3f}"}});
    verdicts.push_back(check_polynomial(job, terms));
    saved_ms = loop_ms - total_ms(trip);
    saved_ms > 0 ? wins.push_back(n) : wins.clear();
  }
  if (wins.empty())
    return fmt::format("With {} terms, OpenCL has not overtaken the loop at the largest size.",
                       terms);
  return fmt::format(
      "With {} terms, OpenCL wins from {} elements; at {}, {:.0f} runs repay the set-up.", terms,
      wins.front(), wins.back(), std::ceil(set_up_ms / saved_ms));
}

std::string ask_for_times(const cl::Event& event) try {
  event_times(event);
  return "this runtime gave timestamps all the same; others refuse";
} catch (const Error& error) {
  return error.what();
}

// The two ways to get CL_PROFILING_INFO_NOT_AVAILABLE.
void provoke_errors(Report& report, const cl::CommandQueue& queue) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, sizeof(float));
  const cl::CommandQueue plain_queue(context, queue.getInfo<CL_QUEUE_DEVICE>());
  cl::Event unprofiled;
  plain_queue.enqueueFillBuffer(buffer, 0.0F, 0, sizeof(float), nullptr, &unprofiled);
  unprofiled.wait();

  // A user event holds this command back, so it is sure to be unfinished when we ask.
  cl::UserEvent gate(context);
  const std::vector<cl::Event> after_gate = {gate};
  cl::Event unfinished;
  queue.enqueueFillBuffer(buffer, 0.0F, 0, sizeof(float), &after_gate, &unfinished);
  const std::vector<std::string> errors = {ask_for_times(unprofiled), ask_for_times(unfinished)};
  gate.setStatus(CL_COMPLETE);
  queue.finish();

  report.add({{"errors", errors}});
  report.say("\nAsking a queue without profiling:");
  report.say_wrapped(errors[0], "  ");
  report.say("Asking before the command has finished:");
  report.say_wrapped(errors[1], "  ");
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::size_t n = 0;
  std::string draft;
  CommandLine command_line("cltour-profiling",
                           "Times commands on the device's clock and the host's.",
                           {"cltour-profiling", "cltour-profiling --size 4096 --trace trace.json"});
  command_line.common(options, Draws::timeline);
  command_line.count("--size", n, "Elements (default 262144)");
  command_line.choice("--draft", draft, {"1", "2", "3"},
                      "Run a simulation for cltour-trace instead");
  command_line.parse(argc, argv);
  if (!draft.empty() && (n != 0 || !options.svg.empty() || !options.trace.empty()))
    throw bad_input("--draft takes no --size, --svg or --trace: cltour-trace can draw it");

  pin_pocl_threads();
  const Stopwatch since_start;
  const cl::Device device = select_device(options.device);
  if (!draft.empty()) return run_draft(report, draft, device, options);
  if (n == 0) n = suitable_length(device, 262144);
  check_vectors_fit(2, n, device);
  const cl::Context context(device);
  const cl::CommandQueue queue = make_profiling_queue(context, device);
  require_timestamps(queue);
  const auto build = [&](int terms) {
    return build_program(context, options.kernel("polynomial.cl"),
                         fmt::format("-D TERMS={}", terms));
  };
  const cl::Program program = build(many_terms);
  const double set_up_ms = since_start.ms();

  // The first launch pays for work that the runtime put off.
  Job job = make_job(context, program, random_floats(n, 1));
  Table launches;
  for (const char* name : {"first", "second", "third"}) {
    launches.push_back(
        launch_row("launch", name, time_launch(queue, job.kernel, n, cl::NullRange)));
  }
  const RoundTrip trip = round_trip(queue, job);
  const Verdict of_the_trip = check_polynomial(job, many_terms);
  // A launch of one item is what clEnqueueTask was. Its time is the cost of any launch.
  const auto one_item = [&] { return time_launch(queue, job.kernel, 1, 1); };
  launches.push_back(launch_row("launch", "one item only", median_run(5, one_item, running_ms)));

  report.show_device(device);
  Timeline timeline("A write, a kernel and a read on an in-order queue");
  show_commands(report, trip, timeline);
  report.say("");
  report.show_table("launches", launches);
  std::vector<Verdict> verdicts = {try_local_sizes(report, queue, job)};

  Table comparisons;
  const std::string with_few =
      compare_with_loop(queue, build(few_terms), few_terms, set_up_ms, comparisons, verdicts);
  const std::string with_many =
      compare_with_loop(queue, program, many_terms, set_up_ms, comparisons, verdicts);
  report.say(
      "\nA plain loop on one core against OpenCL, in ms. Setting OpenCL up took {:.0f} ms, once.",
      set_up_ms);
  report.add({{"set_up_ms", set_up_ms}});
  report.show_table("plain_loop", comparisons);
  report.say("{}\n{}", with_few, with_many);

  provoke_errors(report, queue);
  save_timelines({timeline}, options.svg, options.trace);
  verdicts.push_back(of_the_trip);
  return report.show_verdict(first_wrong(verdicts));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
