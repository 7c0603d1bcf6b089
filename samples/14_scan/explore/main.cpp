#include <numeric>
#include <random>

#include "lesson.hpp"
#include "support/report/mistake.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

using Numbers = std::vector<cl_uint>;

struct Options : CommonOptions {
  std::size_t size = 0;
  std::string mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-scan", "Makes a prefix sum, and filters and sorts with it.",
                           {"cltour-scan --size 30000000", "cltour-scan --mistake wait-for-group"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", options.size, "How many numbers (default: to suit the device)",
                     1 << 30);
  command_line.choice("--mistake", options.mistake, {"wait-for-group", "one-barrier"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  return options;
}

// The rounds of scan_in_group, for a group of eight.
void draw_rounds(const std::string& file) {
  constexpr double cell = 52, left = 130, row = 70;
  std::array<int, 8> values = {3, 1, 4, 1, 5, 2, 2, 6};
  const std::array<int, 8> first = values;
  Svg svg;
  svg.text({0, 6}, "A prefix sum in a group of eight items", title_text);
  double top = 30;
  const auto middle = [](std::size_t i) { return left + cell * (static_cast<double>(i) + 0.5); };
  const auto draw_row = [&](const std::string& label, std::size_t finished) {
    svg.text({0, top + 13}, label);
    for (std::size_t i = 0; i < values.size(); ++i)
      svg.cell({middle(i) - cell / 2, top}, cell, 26, fill_colour(i < finished ? 2 : 0),
               std::to_string(values[i]));
    top += row;
  };
  draw_row("the values", 1);
  for (std::size_t step = 1; step < values.size(); step *= 2) {
    for (std::size_t i = values.size(); i-- > 0;) {
      svg.line({middle(i), top - row + 26}, {middle(i), top});
      if (i < step) continue;
      svg.arrow({middle(i - step), top - row + 26}, {middle(i) - 6, top - 2});
      values[i] += values[i - step];
    }
    draw_row(fmt::format("step {}", step), 2 * step);
  }
  top -= row / 2;
  std::ranges::transform(values, first, values.begin(), std::minus());
  draw_row("less its own value", values.size());
  svg.text({left, top - 26}, "A green place has taken in every value to its left.", faint_text);
  svg.save(file);
}

struct Job {
  std::string name, peer;
  /// Each works on the numbers in place, and the first returns how many are left.
  std::function<std::size_t(const cl::Buffer&)> on_device;
  std::function<void(Numbers&)> on_host;
};

Verdict run_job(const cl::CommandQueue& queue, const Job& job, const Numbers& numbers,
                std::size_t repeats, Table& table) {
  const Progress progress("timing the " + job.name);
  Numbers expected = numbers, result(numbers.size());
  const Stopwatch host;
  job.on_host(expected);
  const double host_ms = host.ms();

  const cl::Buffer buffer = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), numbers);
  std::size_t length = 0;
  const double ms = median_run(repeats, [&] {
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes_of(numbers), numbers.data());
    queue.finish();
    const Stopwatch stopwatch;
    length = job.on_device(buffer);
    queue.finish();
    return stopwatch.ms();
  });
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes_of(result), result.data());

  Verdict verdict{true, "every result matches the host's"};
  if (const auto [wanted, got] = std::ranges::mismatch(expected, result); wanted != expected.end())
    verdict = {false, fmt::format("in the {}, element {} should be {} and is {}", job.name,
                                  wanted - expected.begin(), *wanted, *got)};
  if (length != expected.size())
    verdict = {false,
               fmt::format("the {} gives {} numbers, not {}", job.name, length, expected.size())};
  table.push_back({{"job", job.name, "job"},
                   {"ms", ms, "ms", "{:.3f}"},
                   {"", job.peer, "on the host"},
                   {"host_ms", host_ms, "ms", "{:.3f}"},
                   result_field(verdict)});
  return verdict;
}

std::vector<Job> jobs_for(Scanner& scanner, const cl::Buffer& original, std::size_t count) {
  const auto low_byte = [](cl_uint key) { return key % 256; };
  return {{"scan", "std::exclusive_scan",
           [&, count](const cl::Buffer& b) {
             enqueue_scan(scanner, b, count);
             return count;
           },
           [](Numbers& n) { std::exclusive_scan(n.begin(), n.end(), n.begin(), cl_uint{0}); }},
          {"filter", "std::erase_if",
           [&, count](const cl::Buffer& b) { return keep_in_order(scanner, original, count, b); },
           [](Numbers& n) { std::erase_if(n, [](cl_uint one) { return one % 3 != 0; }); }},
          {"sort", "std::sort",
           [&, count](const cl::Buffer& b) {
             enqueue_sort(scanner, b, count, 32);
             return count;
           },
           [](Numbers& n) { std::ranges::sort(n); }},
          // The other three bytes show whether keys that tie have kept their order.
          {"sort by one byte", "std::stable_sort",
           [&, count](const cl::Buffer& b) {
             enqueue_sort(scanner, b, count, 8);
             return count;
           },
           [=](Numbers& n) { std::ranges::stable_sort(n, {}, low_byte); }}};
}

// Returns how many groups gave up.
cl_uint scan_by_waiting(const Scanner& scanner, const cl::Buffer& numbers, std::size_t count) {
  Numbers chain(3);
  const cl::Buffer device_chain = buffer_from(scanner.queue.getInfo<CL_QUEUE_CONTEXT>(), chain);
  cl::Kernel kernel = make_kernel(scanner.program, "scan_by_waiting");
  set_args(kernel, numbers, static_cast<cl_uint>(count), device_chain,
           cl::Local(scanner.group * (per_item + 1) * sizeof(cl_uint)));
  scanner.queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                     divide_up(count, scanner.group * per_item) * scanner.group,
                                     scanner.group);
  scanner.queue.enqueueReadBuffer(device_chain, CL_TRUE, 0, bytes_of(chain), chain.data());
  return chain[2];
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const std::size_t side =
      options.size != 0 ? 0 : suitable_side(device, device_kind(device) == "GPU" ? 2000 : 500);
  const std::size_t count = options.size != 0 ? options.size : side * side;
  check_vectors_fit(3, count + 1, device);
  Scanner scanner = make_scanner(queue, options.kernel("scan"),
                                 options.mistake == "one-barrier" ? "-D ONE_BARRIER" : "");
  report.show_device(device);
  const std::size_t blocks = divide_up(count, scanner.group * per_item);
  report.say("{}, in {} of up to {}\n", counted(count, "number"), counted(blocks, "block"),
             scanner.group * per_item);

  Numbers numbers(count);
  std::ranges::generate(
      numbers, [random = std::mt19937(1)]() mutable { return static_cast<cl_uint>(random()); });
  const cl::Buffer original = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), numbers);
  std::vector<Job> jobs = jobs_for(scanner, original, count);
  cl_uint gave_up = 0;
  if (options.mistake == "wait-for-group")
    jobs[0].on_device = [&](const cl::Buffer& b) {
      gave_up = scan_by_waiting(scanner, b, count);
      return count;
    };

  // The others trust the scan for their places, and would write anywhere if it were wrong.
  Table table;
  Verdict verdict{true};
  for (const Job& job : std::span(jobs).first(options.mistake.empty() ? jobs.size() : 1)) {
    if (verdict.correct) verdict = run_job(queue, job, numbers, count > 5'000'000 ? 3 : 5, table);
  }
  report.add({{"size", count}, {"blocks", blocks}});
  report.show_table("results", table);
  draw_rounds(options.svg);
  if (options.mistake == "wait-for-group") {
    report.add({{"gave_up", gave_up}});
    explain_mistake(
        report,
        fmt::format("{} of {} gave up waiting for the block before. A group that waits keeps its "
                    "place on the device, so the one that it waits for may never start.",
                    gave_up, counted(blocks, "group")),
        MistakeKind::other, verdict);
    verdict = verdict_on_mistake(verdict, "the device had room for all the groups at once");
  } else if (options.mistake == "one-barrier") {
    explain_mistake(report,
                    "With one barrier in each round, an item may change its place before the item "
                    "to its right has read it.",
                    MistakeKind::race_in_kernel, verdict);
    verdict = verdict_on_mistake(verdict, "every item happened to read before its neighbour wrote");
  }
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
