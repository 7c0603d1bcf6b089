#include <numeric>

#include "lesson.hpp"
#include "support/report/mistake.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

using Numbers = std::vector<cl_uint>;

// What local memory holds after the loads, and after each round, as the host works it out.
std::vector<Numbers> rounds_of(Numbers row, std::size_t items) {
  row.resize(2 * items);
  std::vector<Numbers> rounds = {row};
  while (row.size() > 1) {
    const std::size_t half = (row.size() + 1) / 2;
    for (std::size_t i = half; i < row.size(); ++i) row[i - half] += row[i];
    row.resize(half);
    rounds.push_back(row);
  }
  return rounds;
}

std::string round_name(std::size_t round) {
  if (round == 0) return "global memory";
  return round == 1 ? "local memory" : "after a barrier";
}

// The rounds in which the first group folds its numbers, in the terminal and as SVG.
void draw_tree(const Report& report, const Numbers& numbers, std::size_t local,
               const std::string& svg_file) {
  const auto first_group = static_cast<std::ptrdiff_t>(std::min(numbers.size(), 2 * local));
  const std::vector<Numbers> rounds =
      rounds_of({numbers.begin(), numbers.begin() + first_group}, local);
  const double width = std::min(44.0, 760.0 / static_cast<double>(rounds[0].size()));
  const auto place = [width](std::size_t round, std::size_t i) {
    return Point{120 + width * (static_cast<double>(i) + 0.5),
                 30 + 56 * static_cast<double>(round)};
  };

  report.say("\nWhat the first group should do:");
  Svg svg;
  svg.text({0, 6}, fmt::format("A group of {} items adds {} numbers", local, rounds[0].size()),
           title_text);
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    const Numbers& row = rounds[round];
    std::string line = fmt::format("  {:15}", round_name(round));
    svg.text({110, place(round, 0).y + 12}, round_name(round), {.anchor = "end"});
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i < 16) line += fmt::format(" {:>4}", row[i]);
      const Point top = place(round, i);
      if (row.size() > 1)
        svg.line({top.x, top.y + 24}, place(round + 1, i % rounds[round + 1].size()));
      svg.box({top.x - width / 2, top.y}, width, 24, fill_colour(round == 0 ? 0 : 1));
      if (width >= 36) svg.text({top.x, top.y + 12}, std::to_string(row[i]), centred_text);
    }
    report.say("{}{}", line, row.size() > 16 ? fmt::format(" and {} more", row.size() - 16) : "");
  }
  svg.save(svg_file);
}

struct Options : CommonOptions {
  std::size_t size = 1000;
  std::size_t local = 0;
  std::string mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-work-groups", "Sums an array in local memory.",
      {"cltour-work-groups --size 10000000 --local 256", "cltour-work-groups --local 5",
       "cltour-work-groups --mistake no-barrier"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", options.size, "Numbers to add");
  command_line.count("--local", options.local, "Work-items in a group (default 8)");
  command_line.choice("--mistake", options.mistake, {"no-barrier", "across-groups"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  return options;
}

// The mistake: one launch, of a kernel that tries to add up the groups' sums as well.
Sum sum_in_one_launch(const cl::CommandQueue& queue, cl::Kernel& kernel, const Numbers& numbers,
                      std::size_t local) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Buffer input = buffer_from(context, numbers);
  Sum sum{.passes = {sum_each_group(context, queue, kernel, input, numbers.size(), local)}};
  queue.enqueueReadBuffer(sum.passes[0].sums, CL_TRUE, 0, sizeof(cl_uint), &sum.total);
  return sum;
}

std::string why_hidden(const Options& options, const Sum& sum) {
  if (options.mistake == "across-groups") {
    return sum.passes[0].groups == 1 ? "there is only one group"
                                     : "item 0 happened to find the other groups' sums in place";
  }
  return options.local == 1 ? "a group of one item has no partner to wait for"
                            : "each item happened to find its partner's number in place";
}

int show_sum(Report& report, const cl::Device& device, const Numbers& numbers, const Sum& sum,
             const Options& options) {
  const auto& [total, passes] = sum;
  report.show_device(device);
  report.say("It has {} compute units, each of which runs whole groups, with {} of local memory.",
             device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
             format_bytes(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()));
  draw_tree(report, numbers, options.local, options.svg);

  Table table;
  for (const Pass& pass : passes) {
    table.push_back({{"", table.size() + 1, "launch"},
                     {"numbers", pass.count, "numbers"},
                     {"groups", pass.groups, "groups"},
                     {"ms", ms_or_null(pass.launch), "ms", "{:.3f}"}});
  }
  report.say("");
  report.show_table("launches", table);

  const cl_uint expected = std::accumulate(numbers.begin(), numbers.end(), cl_uint{0});
  const bool correct = total == expected;
  const std::string text =
      correct ? fmt::format("the sum of {} numbers is {}, as on the host", numbers.size(), total)
              : fmt::format("the sum should be {} and is {}", expected, total);
  Verdict verdict{correct, text};
  if (!options.mistake.empty()) {
    explain_mistake(
        report,
        options.mistake == "no-barrier"
            ? "With no barrier, an item may read a partner's number before it is written."
            : "A barrier holds back one group only, so item 0 may read sums that other groups have "
              "not written.",
        MistakeKind::race_in_kernel, verdict);
    verdict = verdict_on_mistake(verdict, why_hidden(options, sum));
  }
  report.add({{"sum", total}, {"expected", expected}});
  return report.show_verdict(verdict);
}

int explore(int argc, char** argv, Report& report) {
  Options options = parse_options(argc, argv);
  const cl::Device device = select_device(options.device);
  check_vectors_fit(2, options.size, device);
  Numbers numbers(options.size);
  std::ranges::transform(random_floats(options.size, 1), numbers.begin(),
                         [](float value) { return static_cast<cl_uint>(50 + 49 * value); });

  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program = build_program(context, options.kernel("sum.cl"),
                                            options.mistake == "no-barrier" ? "-D NO_BARRIER" : "");
  const bool one_launch = options.mistake == "across-groups";
  cl::Kernel kernel = make_kernel(program, one_launch ? "sum_across_groups" : "sum");
  if (options.local == 0) options.local = fitting_group(kernel, device, 8).get()[0];
  check_local_size({options.local}, device, kernel);
  const Sum sum = one_launch ? sum_in_one_launch(queue, kernel, numbers, options.local)
                             : sum_all(context, queue, program, numbers, options.local);
  return show_sum(report, device, numbers, sum, options);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
