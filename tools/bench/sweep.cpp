// Random shapes, and how we compare over all of them.
#include <cmath>
#include <map>
#include <random>

#include "bench.hpp"

using namespace cltour;

namespace {

constexpr double longest_side = 8192;
constexpr double least_work = 4e6;  // Multiply-adds.
// Below this, a product on a CPU takes hardly longer than handing it to the driver's threads.
constexpr double least_cpu_work = 16e6;

// How many times as fast we are as each peer, in its faster call.
std::map<std::string, double> ratios_of(const Comparison& comparison) {
  std::map<std::string, double> ratios;
  for (const Timing& timing : comparison.timings) {
    if (timing.peer.empty()) continue;
    const double ratio = timing.ms / comparison.timings[0].ms;
    double& least = ratios.try_emplace(timing.peer, ratio).first->second;
    least = std::min(least, ratio);
  }
  return ratios;
}

struct Summary {
  std::size_t shapes = 0;
  double worst = INFINITY;
  Size worst_shape;
  double geometric_mean = 0;
};

Summary summarize(const std::vector<Comparison>& comparisons, const std::string& peer,
                  double from) {
  Summary summary;
  double logarithms = 0;
  for (const Comparison& comparison : comparisons) {
    if (comparison.multiply_adds() < from) continue;
    const double ratio = ratios_of(comparison).at(peer);
    if (ratio < summary.worst) summary.worst = ratio, summary.worst_shape = comparison.shape;
    logarithms += std::log(ratio);
    summary.geometric_mean = std::exp(logarithms / static_cast<double>(++summary.shapes));
  }
  return summary;
}

// A square for each shape. Both axes are logarithmic.
void draw_ratios(Svg& svg, const std::vector<Comparison>& comparisons, const std::string& peer) {
  const Summary summary = summarize(comparisons, peer, least_work);
  double highest = 2;
  for (const Comparison& one : comparisons) highest = std::max(highest, ratios_of(one).at(peer));
  const double top_power = std::ceil(std::log2(highest));
  const double bottom_power = std::floor(std::log2(std::min(summary.worst, 0.5)));
  constexpr double left = 50, width = 620, height = 220;
  const double top = svg.bottom() + 45;
  const auto place = [&](double work, double ratio) {
    return Point{left + width * (std::log10(work) - 6.5) / 5.5,
                 top + height * (top_power - std::log2(ratio)) / (top_power - bottom_power)};
  };

  svg.text({0, top - 22}, fmt::format("Our speed over {}'s: worst {:.2f}, geometric mean {:.2f}",
                                      peer, summary.worst, summary.geometric_mean));
  for (auto power = static_cast<int>(bottom_power); power <= top_power; ++power) {
    const double y = place(1, std::exp2(power)).y;
    svg.line({left, y}, {left + width, y}, power == 0 ? ink : grey_fill);
    svg.text({left - 8, y}, fmt::format("{:g}x", std::exp2(power)), {.size = 12, .anchor = "end"});
  }
  double work = 1e7;
  for (const char* label :
       {"10 million", "100 million", "1 billion", "10 billion", "100 billion"}) {
    svg.text({place(work, 1).x, top + height + 16}, label, centred_text);
    work *= 10;
  }
  svg.text({left + width / 2, top + height + 34}, "multiply-adds in the product", centred_text);
  for (const Comparison& one : comparisons) {
    const double ratio = ratios_of(one).at(peer);
    const Point at = place(one.multiply_adds(), ratio);
    svg.box({at.x - 3.5, at.y - 3.5}, 7, 7, fill_colour(0), ratio < 1 ? alarm_ink : ink,
            fmt::format("{}: {:.2f}x, by {}", format_size(one.shape), ratio, one.timings[0].name));
  }
}

}  // namespace

std::vector<Shape> sweep_shapes(std::size_t count, std::size_t seed) {
  std::mt19937 random(static_cast<std::uint32_t>(seed));
  // The standard fixes the generator's numbers, but not those of its distributions.
  const auto side = [&random] {
    const double fraction = static_cast<double>(random()) / 0x1p32;
    return static_cast<std::size_t>(std::pow(longest_side + 1, fraction));
  };
  std::vector<Shape> shapes;
  while (shapes.size() < count) {
    const Shape shape{side(), side(), side()};
    if (static_cast<double>(shape.m * shape.k * shape.n) >= least_work) shapes.push_back(shape);
  }
  return shapes;
}

void say_sweep_row(const Report& report, const Comparison& comparison) {
  const Timing& ours = comparison.timings[0];
  std::string row =
      fmt::format("  {:<16} {:<16} {:9.3f} ms", format_size(comparison.shape), ours.name, ours.ms);
  for (const auto& [peer, ratio] : ratios_of(comparison))
    row += fmt::format("  {:6.2f}x {}", ratio, peer);
  report.say("{}", row);
}

void show_sweep(Report& report, const std::vector<Comparison>& comparisons,
                const cl::Device& device, const Options& options) {
  std::vector<double> starts = {least_work};
  if (device_kind(device) == "CPU") starts.push_back(least_cpu_work);
  Svg svg;
  svg.text({0, 6}, fmt::format("{} random shapes on {}", comparisons.size(), device_name(device)),
           title_text);
  Table table;
  for (const Timing& timing : comparisons.front().timings) {
    if (timing.name != timing.peer) continue;
    draw_ratios(svg, comparisons, timing.peer);
    for (const double from : starts) {
      const Summary summary = summarize(comparisons, timing.peer, from);
      if (summary.shapes == 0) continue;
      table.push_back(
          {{"peer", timing.peer, "against"},
           {"from", from, "multiply-adds", ShownAs{fmt::format("from {:g} million", from / 1e6)}},
           {"shapes", summary.shapes, "shapes"},
           {"geometric_mean", summary.geometric_mean, "geometric mean", "{:.2f}x"},
           {"worst", summary.worst, "worst", "{:.2f}x"},
           {"worst_shape", summary.worst_shape, "at", ShownAs{format_size(summary.worst_shape)}}});
    }
  }
  report.say("");
  if (table.empty()) note("there was no other library to compare with");
  report.show_table("sweep", table);
  svg.save(options.svg);
}
