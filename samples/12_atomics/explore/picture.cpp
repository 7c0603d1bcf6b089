#include "atomics.hpp"
#include "support/draw/bar_chart.hpp"

using namespace cltour;

namespace {

// What the device's counts lack of the host's stands on top of them, in red.
void draw_histogram(Svg& svg, const Result& result) {
  constexpr double height = 130, bar = 2.5;
  const double top = svg.bottom() + 16;
  const double most =
      std::max(std::ranges::max(result.expected), std::ranges::max(result.counters));
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const auto draw = [&](cl_uint from, cl_uint to, std::string_view colour) {
      svg.box({bar * static_cast<double>(bin), top + height * (1 - to / most)}, bar,
              height * (to - from) / most, colour, "none");
    };
    const cl_uint counted = result.counters[bin], expected = result.expected[bin];
    draw(0, counted, fill_colour(0));
    if (counted < expected) draw(counted, expected, alarm_ink);
  }
  svg.line({0, top + height}, {bar * bins, top + height});
  svg.text({0, top + height + 14},
           fmt::format("The {} bins of {}; what it lost is red", bins, result.kernel), faint_text);
}

}  // namespace

void draw_results(const cl::Device& device, const std::vector<Result>& results, Table table,
                  double copy_gb_s, const std::string& svg_file) {
  Svg svg;
  svg.text({0, 6}, "Many items, one answer, on " + device_name(device), title_text);
  const Result& first = results[0];
  if (first.expected.size() == bins && first.counters != first.expected) draw_histogram(svg, first);

  BarChart chart{.labels = {"kernel"}, .value = "GB/s", .unit = "GB/s"};
  for (const Result& result : results)
    chart.fills.push_back(fill_colour(result.expected.size() == bins ? 0 : 1));
  table.push_back({{"", "a copy", "kernel"}, {"", copy_gb_s, "GB/s", "{:.1f}"}});
  chart.fills.push_back(grey_fill);
  draw_bar_chart(svg, table, chart);
  svg.save(svg_file);
}
