// The roofline: speed against operations a byte, both on scales of powers of ten.
#include "support/roofs/roofs.hpp"

namespace cltour {
namespace {

constexpr double plot_left = 50, plot_width = 660, plot_height = 340;
constexpr double least_intensity = 1.0 / 32, most_intensity = 4096;

struct Axes {
  double top = 0, least_speed = 0, most_speed = 0;

  Point place(double intensity, double speed) const {
    const auto along = [](double value, double least, double most) {
      return std::log(value / least) / std::log(most / least);
    };
    return {plot_left + plot_width * along(intensity, least_intensity, most_intensity),
            top + plot_height * (1 - along(speed, least_speed, most_speed))};
  }
};

// A kernel with no arithmetic would lie off these scales, so a float moved counts as an operation.
double intensity_drawn(const Work& work) {
  return work.operations == 0
             ? 1.0 / 8
             : std::clamp(work.operations / work.bytes, least_intensity, most_intensity);
}

double speed_drawn(const Work& work, const Roofs& roofs) {
  const double roof = std::min(intensity_drawn(work) * roofs.gb_s, roofs.gflops);
  return roof * std::max(roofs.share_reached(work), 1e-6);
}

void draw_grid(Svg& svg, const Axes& axes) {
  for (int power = -1; power <= 3; ++power) {
    const double intensity = std::pow(10, power);
    const Point foot = axes.place(intensity, axes.least_speed);
    svg.line(foot, {foot.x, axes.top}, grey_fill);
    svg.text({foot.x, foot.y + 14}, fmt::format("{:g}", intensity), centred_text);
  }
  for (int power = static_cast<int>(std::ceil(std::log10(axes.least_speed)));
       std::pow(10, power) < axes.most_speed; ++power) {
    const Point start = axes.place(least_intensity, std::pow(10, power));
    svg.line(start, {plot_left + plot_width, start.y}, grey_fill);
    svg.text({start.x - 6, start.y}, fmt::format("{:g}", std::pow(10, power)),
             {.size = 12, .anchor = "end"});
  }
  svg.box({plot_left, axes.top}, plot_width, plot_height, "none");
  svg.text({0, axes.top - 14}, "billions of operations a second", faint_text);
  svg.text({plot_left + plot_width / 2, axes.top + plot_height + 34},
           "operations a byte (where there is no arithmetic, a float moved counts as one)",
           {.size = 12, .anchor = "middle", .colour = faint_ink});
}

void draw_roofs(Svg& svg, const Axes& axes, const Roofs& roofs) {
  const double ridge = std::clamp(roofs.gflops / roofs.gb_s, least_intensity, most_intensity);
  const Point foot = axes.place(least_intensity, least_intensity * roofs.gb_s);
  const Point corner = axes.place(ridge, roofs.gflops);
  svg.line(foot, corner, alarm_ink);
  svg.line(corner, axes.place(most_intensity, roofs.gflops), alarm_ink);
  svg.text({corner.x - 50, corner.y + 10}, fmt::format("bandwidth: {:.1f} GB/s", roofs.gb_s),
           {.anchor = "end", .colour = alarm_ink});
  svg.text({corner.x + 10, corner.y - 14}, fmt::format("peak: {:.1f} GFLOP/s", roofs.gflops),
           {.colour = alarm_ink});
}

}  // namespace

void draw_roofline(Svg& svg, const cl::Device& device, const Roofs& roofs,
                   std::vector<Work> kernels) {
  const double top = svg.bottom() > 0 ? svg.bottom() + 30 : 0;
  const auto speed = [&](const Work& work) { return speed_drawn(work, roofs); };
  const auto [slowest, fastest] = std::ranges::minmax(kernels, {}, speed);
  const Axes axes{top + 50, std::min(speed(slowest), least_intensity * roofs.gb_s) / 3,
                  std::max(speed(fastest), roofs.gflops) * 3};
  svg.text({0, top + 6}, "The roofline of " + device_name(device), title_text);
  draw_grid(svg, axes);
  draw_roofs(svg, axes, roofs);

  // The lines to the labels slope down to the right. In this order they do not cross.
  const auto place = [&](const Work& work) {
    return axes.place(intensity_drawn(work), speed(work));
  };
  std::ranges::sort(kernels, {},
                    [&](const Work& one) { return place(one).y - 0.35 * place(one).x; });
  double label_y = 0;
  for (const Work& kernel : kernels) {
    const Point at = place(kernel);
    // The labels stand in the empty space under the roofs, each lower than the last.
    label_y = std::max(label_y + 17, at.y + 16);
    const bool near_the_edge = at.x > plot_left + plot_width - 170;
    const Point label = {near_the_edge ? at.x - 14 : std::max(at.x + 14, plot_left + 170), label_y};
    svg.line(at, label);
    svg.text({label.x + (near_the_edge ? -4 : 4), label.y},
             fmt::format("{}: {:.0f}%", shortened(kernel.name), 100 * roofs.share_reached(kernel)),
             {.size = 12, .anchor = near_the_edge ? "end" : "start"});
    svg.box({at.x - 4, at.y - 4}, 8, 8, fill_colour(kernel.operations > 0 ? 0 : 1), ink);
  }
}

}  // namespace cltour
