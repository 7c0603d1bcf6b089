#include "binaries.hpp"
#include "support/draw/bar_chart.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

std::string label_of(const Start& start) {
  return start.from == "source" ? "source" : start.from == "binary" ? "saved binary" : "SPIR-V";
}

}  // namespace

void show_starts(Report& report, const std::vector<Start>& starts, const std::string& svg_file) {
  Table table;
  for (const Start& start : starts) {
    table.push_back({{"from", start.from, "from", ShownAs{label_of(start)}},
                     {"driver_cache", start.driver_cache, "driver's cache"},
                     {"build_ms", start.build_ms, "build ms", "{:.1f}"},
                     {"launch_ms", start.launch_ms, "first launch ms", "{:.1f}"},
                     {"total_ms", start.total_ms, "total ms", "{:.1f}"}});
  }
  report.say("\nEach row is a new process:");
  report.show_table("starts", table);

  Svg svg;
  svg.text({0, 6}, "The time to a first result, with the driver's own cache empty and warm",
           title_text);
  draw_bar_chart(svg, table,
                 {.labels = {"from", "driver's cache"},
                  .value = "total ms",
                  .unit = "ms",
                  .parts = {"build ms", "first launch ms"}});
  svg.save(svg_file);
}
