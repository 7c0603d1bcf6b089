// For each line, a bundle of items above the memory that they touch.
#include <set>

#include "experiment.hpp"

namespace cltour::run {
namespace {

constexpr double width = 704, cell = width / bundle_items, box_height = 14, drop = 44;
constexpr std::size_t most_rows = 12, block_bytes = 128;

// Only the blocks of memory that are touched are drawn, with a gap where some are left out. Returns
// the middle of each item's bytes.
std::map<std::size_t, double> draw_memory(Svg& svg, double top, const Access& access) {
  std::map<std::size_t, double> starts;  // In blocks.
  for (const auto& [item, offset] : access.offsets)
    starts.insert({{offset / block_bytes, 0}, {(offset + access.size - 1) / block_bytes, 0}});
  double end = 0;
  for (auto& [block, start] : starts) {
    start = end + (end == 0 || starts.contains(block - 1) ? 0 : 0.3);
    end = start + 1;
  }
  const double block_width = width / end, byte_width = block_width / block_bytes;
  for (const auto& [block, start] : starts)
    svg.box({start * block_width, top}, block_width, box_height, grey_fill);
  std::map<std::size_t, double> middles;
  for (const auto& [item, offset] : access.offsets) {
    const double left = starts[offset / block_bytes] * block_width +
                        static_cast<double>(offset % block_bytes) * byte_width;
    const double used = std::max(static_cast<double>(access.size) * byte_width, 2.0);
    svg.box({left, top}, used, box_height, used > 4 ? fill_colour(2) : ink,
            used > 4 ? faint_ink : "none", fmt::format("byte {}", offset));
    middles[item] = left + used / 2;
  }
  svg.text({width + 10, top + box_height / 2}, counted(starts.size(), "block") + " of 128 bytes",
           faint_text);
  return middles;
}

std::map<std::size_t, double> draw_banks(Svg& svg, double top, const Access& access) {
  std::map<std::size_t, double> middles;
  std::set<std::size_t> used;
  for (const auto& [item, offset] : access.offsets) {
    middles[item] = (static_cast<double>(offset / bank_bytes % banks) + 0.5) * cell;
    for (std::size_t at = 0; at < access.size; ++at)
      used.insert((offset + at) / bank_bytes % banks);
  }
  for (std::size_t bank = 0; bank < banks; ++bank)
    svg.box({static_cast<double>(bank) * cell, top}, cell, box_height,
            used.contains(bank) ? fill_colour(1) : grey_fill);
  svg.text({width + 10, top + box_height / 2}, "32 banks", faint_text);
  return middles;
}

}  // namespace

void draw_accesses(Svg& svg, const std::string& kernel, const std::vector<Access>& accesses) {
  svg.text({0, 6}, "What neighbouring items of " + shortened(kernel) + " touch", title_text);
  for (const Access& access : std::span(accesses).first(std::min(accesses.size(), most_rows))) {
    const double top = svg.bottom() + 38, memory_top = top + box_height + drop;
    svg.text({0, top - 12}, fmt::format("{} {} {}: {}", access.line.text(), access.verb,
                                        shortened(access.argument), access.description()));
    for (std::size_t item = 0; item < bundle_items; ++item)
      svg.box({static_cast<double>(item) * cell, top}, cell, box_height,
              access.offsets.contains(item) ? fill_colour(0) : "none");
    svg.text({width + 10, top + box_height / 2}, "32 items", faint_text);
    const bool is_slow = access.space == "local" ? access.turns > 1 : access.is_apart();
    for (const auto& [item, middle] :
         (access.space == "local" ? draw_banks : draw_memory)(svg, memory_top, access))
      svg.line({(static_cast<double>(item) + 0.5) * cell, top + box_height}, {middle, memory_top},
               is_slow ? alarm_ink : faint_ink);
  }
  if (accesses.size() > most_rows)
    svg.text({0, svg.bottom() + 20}, fmt::format("and {} more", accesses.size() - most_rows),
             faint_text);
}

}  // namespace cltour::run
