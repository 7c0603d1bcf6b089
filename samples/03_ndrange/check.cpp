#include "ndrange.hpp"

using namespace cltour;

namespace {

cl_uint entry_or(const Size& size, std::size_t d, std::size_t otherwise) {
  return static_cast<cl_uint>(d < size.size() ? size[d] : otherwise);
}

}  // namespace

Verdict check_items(const Launch& launch, const std::vector<Item>& items) {
  const Size padded = round_up(launch.global, launch.local);
  const Size local = launch.local.empty() ? items[0].along(&Axis::local_size) : launch.local;

  for (std::size_t slot = 0; slot < items.size(); ++slot) {
    const Item& item = items[slot];
    bool right = item.work_dim == padded.size();
    bool padding = false;
    auto rest = static_cast<cl_uint>(slot);
    for (std::size_t d = 0; d < 3; ++d) {
      const cl_uint size = entry_or(padded, d, 1);
      const cl_uint group = std::max(entry_or(local, d, 1), 1U);
      const cl_uint offset = entry_or(launch.offset, d, 0);
      const cl_uint position = rest % size;
      rest /= size;
      const Axis expected{.global_id = offset + position,
                          .global_size = size,
                          .offset = offset,
                          .group_id = position / group,
                          .groups = size / group,
                          .local_id = position % group,
                          .local_size = group};
      right = right && size % group == 0 && item.axes[d] == expected;
      padding = padding || position >= entry_or(launch.global, d, 1);
    }
    if (right && (item.padding != 0) == padding) continue;
    return {false, fmt::format("record {} of the launch of {} {}", slot, format_size(padded),
                               item.work_dim == 0 ? "was never written"
                                                  : "does not hold the ids that the host expects")};
  }
  return {true, "every work-item's ids and sizes are what the host expects"};
}
