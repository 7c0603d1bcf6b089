#include "profiling.hpp"

using namespace cltour;

namespace {

double running_ms(const Timestamps& times) {
  return times.ended - times.started;
}

Verdict check_polynomial(const Job& job, int terms) {
  std::vector<float> expected(job.x.size());
  plain_loop(terms, job.x.data(), expected.data(), expected.size());
  // Each term halves the error of the one before, so it stays within a few roundings.
  return compare(job.y, expected, 16);
}

// The same work in groups of different sizes. 0 stands for the runtime's own choice.
void try_local_sizes(const cl::CommandQueue& queue, Job& job, Measurements& measured) {
  const std::size_t n = job.x.size();
  const std::size_t limit = fitting_group(job.kernel, queue.getInfo<CL_QUEUE_DEVICE>(), 256)[0];
  for (const std::size_t local : {1, 4, 16, 64, 256, 0}) {
    if (local > limit || (local != 0 && n % local != 0)) continue;
    queue.enqueueFillBuffer(job.device_y, poison_bits, 0, bytes_of(job.y));
    queue.finish();
    const auto launch = [&] {
      return time_launch(queue, job.kernel, n, local ? local : cl::NullRange);
    };
    measured.local_sizes.emplace_back(local ? std::to_string(local) : "runtime's choice",
                                      median_run(5, launch, running_ms));
    queue.enqueueReadBuffer(job.device_y, CL_TRUE, 0, bytes_of(job.y), job.y.data());
    measured.verdicts.push_back(check_polynomial(job, many_terms));
  }
}

void compare_with_loop(const cl::CommandQueue& queue, const cl::Program& program, int terms,
                       Measurements& measured) {
  const std::size_t largest = suitable_length(queue.getInfo<CL_QUEUE_DEVICE>(), 1 << 22);
  for (std::size_t n = 1024; n <= largest; n *= 16) {
    Job job = make_job(queue.getInfo<CL_QUEUE_CONTEXT>(), program, random_floats(n, 2));
    std::vector<float> by_loop(n);
    const double loop_ms = median_run(3, [&] {
      const Stopwatch stopwatch;
      plain_loop(terms, job.x.data(), by_loop.data(), n);
      return stopwatch.ms();
    });
    const RoundTrip trip = median_run(
        3, [&] { return round_trip(queue, job); }, total_ms);
    measured.comparisons.push_back({terms, n, loop_ms, trip});
    measured.verdicts.push_back(check_polynomial(job, terms));
  }
}

std::string ask_for_times(const cl::Event& event) try {
  event_times(event);
  return "this runtime gave timestamps all the same; others refuse";
} catch (const Error& error) {
  return error.what();
}

// The two ways to get CL_PROFILING_INFO_NOT_AVAILABLE.
std::vector<std::string> provoke_errors(const cl::CommandQueue& queue) {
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
  std::vector<std::string> errors = {ask_for_times(unprofiled), ask_for_times(unfinished)};
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  return errors;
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
  Measurements measured{.set_up_ms = since_start.ms()};

  // The first launch pays for work that the runtime put off.
  Job job = make_job(context, program, random_floats(n, 1));
  for (const char* name : {"first", "second", "third"}) {
    measured.repeats.emplace_back(name, time_launch(queue, job.kernel, n, cl::NullRange));
  }
  measured.trip = round_trip(queue, job);
  const Verdict of_the_trip = check_polynomial(job, many_terms);
  try_local_sizes(queue, job, measured);

  // A launch of one item is what clEnqueueTask was. Its time is the cost of any launch.
  const auto one_item = [&] { return time_launch(queue, job.kernel, 1, 1); };
  measured.repeats.emplace_back("one item only", median_run(5, one_item, running_ms));

  compare_with_loop(queue, build(few_terms), few_terms, measured);
  compare_with_loop(queue, program, many_terms, measured);
  measured.verdicts.push_back(of_the_trip);
  measured.errors = provoke_errors(queue);
  return show_measurements(report, device, measured, options);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
