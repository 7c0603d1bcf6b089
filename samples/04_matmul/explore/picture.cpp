#include "matmul.hpp"

using namespace cltour;

namespace {

constexpr double cell = 34;
constexpr std::size_t most_cells = 24;

double cells(std::size_t count) {
  return cell * static_cast<double>(count);
}

// Returns the width drawn.
double draw_run(Svg& svg, double left, const Run& run, const Options& options) {
  const std::size_t cols = std::min(run.global[0], most_cells);
  const std::size_t rows = std::min(run.global[1], most_cells);
  svg.text({left, 8},
           fmt::format("local {}, global {}", format_size(run.local), format_size(run.global)),
           {.bold = true});
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < cols; ++x) {
      const bool inside = x < run.c.cols && y < run.c.rows;
      const Point at{left + cells(x), 26 + cells(y)};
      const std::size_t group = x / run.local[0] + 3 * (y / run.local[1]);
      svg.box(at, cell, cell, inside ? fill_colour(group) : "#ffffff", grey_fill);
      svg.text({at.x + cell / 2, at.y + cell / 2},
               inside || options.no_guard ? std::to_string(y * run.c.cols + x) : "-",
               {.size = 12,
                .anchor = "middle",
                .colour = inside || !options.no_guard ? ink : alarm_ink,
                .bold = options.item == Size{x, y}});
    }
  }
  for (std::size_t y = 0; y < rows; y += run.local[1]) {
    for (std::size_t x = 0; x < cols; x += run.local[0]) {
      svg.frame({left + cells(x), 26 + cells(y)}, cells(std::min(run.local[0], cols - x)),
                cells(std::min(run.local[1], rows - y)));
    }
  }
  return cells(cols);
}

}  // namespace

void draw_runs(const std::vector<Run>& runs, const Options& options) {
  Svg svg;
  double left = 0;
  for (const Run& run : runs) left += draw_run(svg, left, run, options) + 36;
  svg.text({0, svg.bottom() + 20},
           "Each cell is a work-item, with the index in C that it writes. White cells are padding.",
           faint_text);
  if (std::max(runs.back().global[0], runs.back().global[1]) > most_cells) {
    svg.text({0, svg.bottom() + 12}, "Only the top left corner of the launch is drawn.",
             faint_text);
  }
  svg.save(options.svg);
}
