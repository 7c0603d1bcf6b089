// How well the sizes of a launch suit its device.
#include <cmath>

#include "tracer.hpp"

namespace cltour::trace {
namespace {

Word items_in(const std::array<std::uint64_t, 3>& size) {
  return size[0] * std::max<Word>(size[1], 1) * std::max<Word>(size[2], 1);
}

// The driver's choice has to divide the global size. If it can fill the lanes, we trust that it
// does, and return 0. Otherwise this is the best that it can do.
Word forced_group(Word items, Word lanes, Word largest) {
  Word best = 1;
  for (Word size = 2; size <= std::min(largest, items) && best < lanes; ++size) {
    if (items % size == 0) best = size;
  }
  return best < lanes ? best : 0;
}

}  // namespace

void judge_shape(const Command& launch, std::int64_t ns) {
  // A short launch is mostly fixed cost, whatever its shape.
  constexpr double shortest_ns = 50'000, long_item_ns = 1000, fair_use = 0.75;
  const auto time = static_cast<double>(ns);
  if (time < shortest_ns) return;
  const auto count = [&](Inefficiency kind, double use) {
    if (use > fair_use) return;
    launch.place->waste(kind).add(std::llround(time * (1 - use)));
    launch.place->waste(kind).shape = launch.shape;
  };
  const Device& device = *launch.queue->device;
  const Word all_items = items_in(launch.shape.global), given = items_in(launch.shape.local);
  const Word multiple = std::max<Word>(launch.kernel.preferred_multiple, 1);
  const auto items = static_cast<double>(all_items), lanes = static_cast<double>(multiple);
  const auto local = static_cast<double>(
      given ? given : forced_group(all_items, multiple, launch.kernel.largest_group));
  const double groups = items / (given ? local : device.is_cpu ? 1 : lanes);
  count(Inefficiency::few_items, groups / device.compute_units);

  // On a CPU, only tiny groups of short items lose. An item with long loops has vectors of its own.
  if (local == 0 || groups < device.compute_units) return;
  if (device.is_cpu && (local >= lanes || time * device.compute_units / items > long_item_ns))
    return;
  count(Inefficiency::awkward_groups, local / (std::ceil(local / lanes) * lanes));
}

}  // namespace cltour::trace
