#include "cltour/gemm.hpp"
#include "lesson.hpp"
#include "support/cli/device_pair.hpp"
#include "support/cli/operand_options.hpp"
#include "support/matrix/text_cells.hpp"
#include "support/support.hpp"
#include "support/tuning/tuning_file.hpp"
#include "support/verify/product_check.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::string devices;
  OperandOptions operands;
  std::optional<double> share;
  std::size_t handicap = 0, repeats = 5;
};

// One way to split the rows: the run whose time is the median, and the verdict on all runs.
struct Trial : Run {
  std::string name;
  Verdict verdict;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-load-balance", "Shares one matrix multiply between two devices.",
                           {"cltour-load-balance -m 2048 -k 2048 -n 2048",
                            "cltour-load-balance --devices gpu,cpu --share 0.9"});
  command_line.common(options, Draws::timeline);
  command_line.text("--devices", "A,B", options.devices,
                    "The two devices, each as --device takes it");
  options.operands.add_shape_to(command_line);
  const auto read_share = [&options](const std::string& text) {
    options.share = parse_cell(text, contains(text, ",") ? ',' : '.');
    if (options.share && *options.share >= 0 && *options.share <= 1) return;
    throw bad_input("'{}' is not a number from 0 to 1", text);
  };
  command_line.custom("--share", "F", read_share,
                      "The first device's part, 0 to 1, instead of balancing");
  command_line.count("--handicap", options.handicap,
                     "Times that the second does each multiply (default 3 for halves, else 1)",
                     100);
  command_line.count("--repeat", options.repeats, "Timed runs of each split", 10000);
  command_line.parse(argc, argv);
  return options;
}

// Returns the kernel's name.
std::string use_best_kernel(Worker& worker, const Operands& operands,
                            const std::filesystem::path& kernel_folder) {
  const cl::Device device = worker.queue.getInfo<CL_QUEUE_DEVICE>();
  const Gemm multiply(worker.queue.getInfo<CL_QUEUE_CONTEXT>(), device, kernel_folder,
                      load_tuning(device, Gemm::candidates));
  const std::size_t m = operands.m(), k = operands.k(), n = operands.n();
  worker.enqueue_multiply = [=](std::size_t rows) {
    multiply(worker.queue, {worker.a, rows, k}, {worker.b, k, n}, {worker.c, rows, n});
  };
  return multiply.kernel_for({worker.a, m, k}, {worker.b, k, n}, {worker.c, m, n});
}

// A copy in pinned memory, as in lesson 18. From ordinary memory, a GPU's transfers are copies by
// the host, which would compete for the cores that the other device computes on.
std::shared_ptr<float> pinned_copy(const cl::CommandQueue& queue,
                                   const std::vector<float>& values) {
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR,
                          bytes_of(values));
  void* pointer =
      queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes_of(values));
  std::memcpy(pointer, values.data(), bytes_of(values));
  return {static_cast<float*>(pointer),
          [=](float* mapped) {  // The C calls, since this must not throw.
            clEnqueueUnmapMemObject(queue(), buffer(), mapped, 0, nullptr, nullptr);
            clFinish(queue());
          }};
}

// Every run starts from poison, and is checked unless it gives the same bits as the one before.
Trial measure(const std::string& name, const Scheduler& scheduler,
              const std::array<Worker, 2>& workers, const Matrices& host, const Operands& operands,
              std::size_t repeats) {
  const Progress progress("timing: " + name);
  Matrix checked{host.m, host.n};
  Verdict verdict{true};
  const auto run_once = [&] {
    std::fill_n(host.c, host.m * host.n, std::bit_cast<float>(poison_bits));
    for (const Worker& worker : workers) {
      for (const cl::Buffer& buffer : {worker.a, worker.b, worker.c}) {
        worker.queue.enqueueFillBuffer(buffer, poison_bits, 0, buffer.getInfo<CL_MEM_SIZE>());
      }
      worker.queue.finish();
    }
    Run run = share(workers, host, scheduler);
    const bool same = !checked.values.empty() &&
                      std::memcmp(checked.values.data(), host.c, bytes_of(checked.values)) == 0;
    if (verdict.correct && !same) {
      checked.values.assign(host.c, host.c + host.m * host.n);
      verdict = check_product(operands, checked).verdict;
    }
    return run;
  };
  const Run middle = median_run(repeats, run_once, &Run::ms);
  if (!verdict.correct) verdict.text = name + ": " + verdict.text;
  return {middle, name, verdict};
}

std::size_t rows_done(const Trial& trial, std::size_t device) {
  std::size_t rows = 0;
  for (const Batch& batch : trial.batches[device]) rows += batch.rows.count;
  return rows;
}

Timeline timeline_of(const Trial& trial) {
  Timeline timeline(
      fmt::format("{}: {} and {} rows", trial.name, rows_done(trial, 0), rows_done(trial, 1)));
  for (const std::size_t device : {0, 1}) {
    for (const auto& [rows, started, ended] : trial.batches[device]) {
      const std::string label =
          fmt::format("rows {} to {}", rows.first, rows.first + rows.count - 1);
      timeline.add(device == 0 ? "first device" : "second device", label, started, ended);
    }
  }
  return timeline;
}

// The trials are: each device alone, an even split, and a balanced or given one.
void show_trials(Report& report, const std::vector<Trial>& trials, const std::string& heading,
                 const CommonOptions& options) {
  const double faster = std::min(trials[0].ms, trials[1].ms);
  const double ideal = 1 / (1 / trials[0].ms + 1 / trials[1].ms);
  Table table;
  const auto add_row = [&](const std::string& name, const Json& first, const Json& second,
                           double ms) {
    table.push_back({{"", name, ""},
                     {"", first, "first's rows"},
                     {"", second, "second's rows"},
                     {"", ms, "ms", "{:.2f}"},
                     {"", faster / ms, "against the faster alone", "{:.2f}x"}});
  };
  std::vector<Timeline> timelines;
  for (const Trial& trial : trials) {
    add_row(trial.name, rows_done(trial, 0), rows_done(trial, 1), trial.ms);
    timelines.push_back(timeline_of(trial));
  }
  add_row("ideal", "", "", ideal);
  say_timelines(report, timelines);
  report.say("\n{}", heading);
  report.say_text(format_table(table));
  const Trial& last = trials.back();
  if (last.name == "balanced split" && last.ms > faster / 1.1) {
    report.say("\nAt this size, using both is not worth it: it gains less than a tenth.");
  }
  save_timelines(timelines, options.svg, options.trace);

  const std::size_t rows = rows_done(last, 0), other_rows = rows_done(last, 1);
  report.add({{"alone_ms", {trials[0].ms, trials[1].ms}},
              {"even_ms", trials[2].ms},
              {"balanced_ms", last.ms},
              {"ideal_ms", ideal},
              {"share", static_cast<double>(rows) / static_cast<double>(rows + other_rows)},
              {"rows", {rows, other_rows}}});
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const DevicePair pair = pair_devices(options.devices, options.device, split_in_two);
  for (const cl::Device& device : pair.devices)
    protect_input("the tuning file", tuning_path(device));
  const auto& [first, second] = pair.devices;
  std::size_t side = 0;
  if (options.operands.needs_defaults())
    side = std::min(suitable_side(first, 1024), suitable_side(second, 1024));
  const Operands operands = options.operands.load(first, {side, side, side});
  const std::size_t m = operands.m(), k = operands.k(), n = operands.n();
  check_product_fits({m, k, n}, second);

  const bool two_in_one =
      pair.pairing == Pairing::shared_context || pair.pairing == Pairing::sub_devices;
  const cl::Context context(two_in_one ? std::vector{first, second} : std::vector{first});
  std::array<Worker, 2> workers = {
      make_worker(context, first, m, k, n),
      make_worker(pair.pairing == Pairing::cross_platform ? cl::Context(second) : context, second,
                  m, k, n)};
  const std::string heading =
      fmt::format("{}x{} times {}x{}, with the kernels {} and {}; transfers included", m, k, k, n,
                  use_best_kernel(workers[0], operands, options.kernel("gemm")),
                  use_best_kernel(workers[1], operands, options.kernel("gemm")));
  const std::size_t usual_times = pair.pairing == Pairing::sub_devices ? 3 : 1;
  const std::size_t times = options.handicap > 0 ? options.handicap : usual_times;
  handicap(workers[1], times);

  // Memory is pinned for one driver, so prefer a GPU's.
  const cl::CommandQueue& queue = workers[device_kind(second) == "GPU" ? 1 : 0].queue;
  const auto a = pinned_copy(queue, operands.a.values), b = pinned_copy(queue, operands.b.values),
             c = pinned_copy(queue, poisoned(m * n));
  const Matrices host{m, k, n, a.get(), b.get(), c.get()};
  const auto trial = [&](const std::string& name, const Scheduler& scheduler) {
    return measure(name, scheduler, workers, host, operands, options.repeats);
  };

  std::vector<Trial> trials = {trial("first alone", fixed_split(m, 0)),
                               trial("second alone", fixed_split(0, m)),
                               trial("even split", fixed_split(m - m / 2, m / 2))};
  if (options.share) {
    const auto rows =
        static_cast<std::size_t>(std::llround(*options.share * static_cast<double>(m)));
    trials.push_back(trial("given split", fixed_split(rows, m - rows)));
  } else {
    std::array<Cost, 2> costs;
    for (const std::size_t i : {0, 1}) {
      const double one_row_ms = median_run(
          options.repeats, [&] { return share(workers, host, fixed_split(1 - i, i)).ms; });
      costs[i] = cost_from(one_row_ms, trials[i].ms, m);
    }
    trials.push_back(trial("balanced split", balanced_split(m, costs)));
  }

  show_pair(report, pair);
  if (times > 1)
    report.say("To stand for a slower device, the second does every multiply {} times.", times);
  report.add({{"handicap", times}});
  show_trials(report, trials, heading, options);
  if (options.share) report.add({{"share", *options.share}});
  return report.show_verdict(
      first_wrong({trials[0].verdict, trials[1].verdict, trials[2].verdict, trials[3].verdict}));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
