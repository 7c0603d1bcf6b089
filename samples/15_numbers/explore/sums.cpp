// The same floats, added up in several orders.
#include <numeric>
#include <set>

#include "numbers.hpp"
#include "support/roofs/roofs.hpp"

using namespace cltour;

namespace {

constexpr int runs = 20;

std::vector<float> numbers_to_add(std::size_t count) {
  std::vector<float> numbers = random_floats(count, 1);
  for (float& number : numbers) number = 0.1F + number * number;
  return numbers;
}

// The numbers are all above 0, and doubles have 29 bits to spare.
double exact_sum(std::span<const float> numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

// One number in millions is less than the rounding. Small whole numbers add up exactly, so there it
// shows.
Verdict check_none_is_lost(const cl::CommandQueue& queue, Summer& summer, std::size_t count) {
  std::vector<float> whole = random_floats(count, 2);
  for (float& number : whole) number = std::copysign(std::floor(1 + 3 * std::abs(number)), number);
  const float got =
      sum(queue, summer, buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), whole), count);
  return {got == exact_sum(whole),
          fmt::format("some whole numbers add up to {}, and the device gets {}", exact_sum(whole),
                      got)};
}

// The error of both sums, for the first 16, 32, 64 and so on of the numbers.
void draw_errors(const cl::CommandQueue& queue, Summer& summer, const cl::Buffer& buffer,
                 std::span<const float> numbers, const std::string& file) {
  if (file.empty()) return;
  const double decades = std::max(std::log10(static_cast<double>(numbers.size())), 2.0);
  const auto place = [&](double count, double error) {
    return Point{60 + 560 * (std::log10(count) - 1) / (decades - 1),
                 50 - 30 * std::log10(std::clamp(error, 1e-9, 1.0))};
  };
  Svg svg;
  svg.text({0, 6}, "The error of a sum of floats, as a share of the sum", title_text);
  for (int power = 0; power >= -9; --power) {
    const Point at = place(10, std::pow(10, power));
    svg.line(at, {at.x + 560, at.y}, grey_fill);
    svg.text({at.x - 8, at.y}, power == 0 ? "1" : fmt::format("1e{}", power),
             {.size = 12, .anchor = "end"});
  }
  for (int power = 1; power <= decades; ++power)
    svg.text({place(std::pow(10, power), 0).x, 338}, with_commas(std::llround(std::pow(10, power))),
             centred_text);
  svg.text({340, 360}, "numbers added", centred_text);
  for (const bool on_device : {false, true}) {
    Point last = place(10, 0);
    for (std::size_t count = 16; count <= numbers.size(); count *= 2) {
      const std::span first = numbers.first(count);
      const float got = on_device ? sum(queue, summer, buffer, count)
                                  : std::accumulate(first.begin(), first.end(), 0.0F);
      const Point at = place(static_cast<double>(count), std::abs(got / exact_sum(first) - 1));
      if (count > 16) svg.line(last, at, on_device ? ink : alarm_ink);
      svg.box({at.x - 3, at.y - 3}, 6, 6, on_device ? ink : alarm_ink, "none");
      last = at;
    }
    svg.text({last.x + 12, last.y}, on_device ? "the device's tree" : "a running total",
             {.colour = on_device ? ink : alarm_ink});
  }
  svg.save(file);
}

}  // namespace

Verdict show_sums(Report& report, const CommonOptions& options, const cl::CommandQueue& queue,
                  std::size_t count) {
  const Progress progress("adding");
  const std::vector<float> numbers = numbers_to_add(count);
  const cl::Buffer buffer = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), numbers);
  const double exact = exact_sum(numbers);
  Table table;
  const auto add_row = [&](const std::string& order, double total) {
    table.push_back({{"order", order, fmt::format("the sum of {}", counted(count, "number"))},
                     {"sum", total, "", "{:.9g}"},
                     {"error", std::abs(total / exact - 1), "error", "{:.1e}"}});
  };
  add_row("in double, on the host", exact);
  add_row("first to last, on the host", std::accumulate(numbers.begin(), numbers.end(), 0.0F));
  add_row("last to first, on the host", std::accumulate(numbers.rbegin(), numbers.rend(), 0.0F));

  std::vector<Verdict> verdicts;
  Summer summer;
  for (const std::size_t group : {4, 256}) {
    summer = make_summer(queue, options.kernel("float_sum.cl"), count, group);
    std::set<cl_uint> bits;
    for (int run = 0; run < 5; ++run)
      bits.insert(std::bit_cast<cl_uint>(sum(queue, summer, buffer, count)));
    const auto total = std::bit_cast<float>(*bits.begin());
    add_row(fmt::format("on the device, in groups of {}", summer.group), total);
    verdicts.push_back(check_none_is_lost(queue, summer, count));
    verdicts.push_back({std::abs(total / exact - 1) <= error_bound(summer, count),
                        fmt::format("the sum is {}, and should be {:.9g}", total, exact)});
    verdicts.push_back({bits.size() == 1, "the sum differs from run to run"});
  }
  report.show_table("sums", table);
  const double gb_s = static_cast<double>(bytes_of(numbers)) /
                      median_ms(queue, [&] { enqueue_sum(queue, summer, buffer, count); }) / 1e6;
  const double copy_gb_s = measure_copy(queue, options.kernel_folder(), count).first.gb_s();
  report.say(
      "  The last reads {:.1f} GB/s, where a copy moves {:.1f}. Its error can be at most {:.1e}.\n",
      gb_s, copy_gb_s, error_bound(summer, count));
  report.add({{"size", count},
              {"sum_gb_s", gb_s},
              {"copy_gb_s", copy_gb_s},
              {"error_bound", error_bound(summer, count)}});
  draw_errors(queue, summer, buffer, numbers, options.svg);
  return first_wrong(verdicts);
}

Verdict show_atomic_sums(Report& report, const CommonOptions& options,
                         const cl::CommandQueue& queue, std::size_t count) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Buffer numbers = buffer_from(context, numbers_to_add(count));
  const Summer summer = make_summer(queue, options.kernel("float_sum.cl"), count, 64);
  cl::Kernel kernel = make_kernel(summer.kernel.getInfo<CL_KERNEL_PROGRAM>(), "sum_by_atomics");
  std::set<float> totals;
  for (int run = 0; run < runs; ++run) {
    std::vector<float> total = {0};
    const cl::Buffer device_total = buffer_from(context, total);
    set_args(kernel, numbers, static_cast<cl_uint>(count), cl::Local(summer.group * sizeof(float)),
             device_total);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                               divide_up(count, summer.group * per_item) * summer.group,
                               summer.group);
    queue.enqueueReadBuffer(device_total, CL_TRUE, 0, sizeof(float), total.data());
    totals.insert(total[0]);
  }
  report.add({{"size", count}, {"totals", totals}});
  return {totals.size() == 1, fmt::format("{} runs gave {} different sums, from {} to {}", runs,
                                          totals.size(), *totals.begin(), *totals.rbegin())};
}
