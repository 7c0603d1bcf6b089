// What a GPU makes of the addresses that the items of a bundle use at once.
#include <set>

#include "counts.hpp"

namespace cltour::run {
namespace {

// The pieces of so many bytes that some of the items touch.
std::set<std::size_t> pieces_touched(const Access& access, std::size_t piece,
                                     std::size_t first_item = 0, std::size_t items = bundle_items) {
  std::set<std::size_t> pieces;
  for (const auto& [item, offset] : access.offsets) {
    if (item - first_item >= items) continue;
    for (std::size_t at = offset / piece; at <= (offset + access.size - 1) / piece; ++at)
      pieces.insert(at);
  }
  return pieces;
}

// The banks give 128 bytes at once, so items that each want a float4 are served eight at a time.
std::size_t bank_conflict_of(const Access& access) {
  const std::size_t at_once =
      std::clamp<std::size_t>(banks * bank_bytes / access.size, 1, bundle_items);
  std::size_t conflict = 1;
  for (std::size_t first = 0; first < bundle_items && at_once > 1; first += at_once) {
    std::array<std::size_t, banks> words{};
    for (const std::size_t word : pieces_touched(access, bank_bytes, first, at_once))
      conflict = std::max(conflict, ++words[word % banks]);
  }
  return conflict;
}

// Whether the items would touch one run, if those that sit this step out took part.
bool keeps_in_line(const Access& access) {
  const auto [first_item, first_offset] = *access.offsets.begin();
  return std::ranges::all_of(access.offsets,
                             [&, start = first_offset - first_item * access.size](const auto& one) {
                               return one.second == start + one.first * access.size;
                             });
}

// The distance that at least half of the neighbours keep, or 0.
std::size_t stride_of(const Access& access) {
  std::map<std::size_t, std::size_t> distances;
  std::size_t previous = access.offsets.begin()->second, pairs = 0;
  for (const auto& [item, offset] : access.offsets) {
    const std::size_t distance = std::max(offset, previous) - std::min(offset, previous);
    previous = offset;
    if (distance <= access.size) continue;
    ++distances[distance];
    ++pairs;
  }
  for (const auto& [distance, count] : distances) {
    if (2 * count >= pairs) return distance;
  }
  return 0;
}

}  // namespace

std::string Line::text() const {
  return file.empty()
             ? fmt::format("line {}", number)
             : fmt::format("{}:{}", std::filesystem::path(file).filename().string(), number);
}

void Access::judge() {
  std::set<std::size_t> addresses;
  for (const auto& [item, offset] : offsets) addresses.insert(offset);
  std::size_t end = 0;
  for (const std::size_t address : addresses) {
    runs += runs == 0 || address > end;
    bytes += address + size - std::max(address, end);
    end = address + size;
  }
  // A group that is 16 items wide touches two rows, and is served well in each.
  const bool has_long_runs = addresses.size() >= 4 * runs ||
                             (addresses.size() >= 2 * runs && bytes >= sector_bytes * runs);
  const bool is_shared =
      offsets.size() > 1 && (addresses.size() == 1 || offsets.size() >= 8 * addresses.size());
  stride = stride_of(*this);
  pattern = is_shared                                            ? "broadcast"
            : runs == 1 || has_long_runs || keeps_in_line(*this) ? "coalesced"
            : stride > 0                                         ? "strided"
                                                                 : "scattered";
  turns = space == "local" ? static_cast<double>(bank_conflict_of(*this))
                           : static_cast<double>(pieces_touched(*this, sector_bytes).size()) /
                                 static_cast<double>(divide_up(bytes, sector_bytes));
}

std::string Access::description() const {
  std::string text =
      pattern == "strided" ? fmt::format("strided by {} bytes", with_commas(stride)) : pattern;
  const std::string who =
      offsets.size() == 1 ? "1 item" : fmt::format("{} neighbouring items", offsets.size());
  if (space == "local") {
    return text + (turns > 1
                       ? fmt::format(": a bank conflict, in which {} take {} turns", who, turns)
                       : ", with no bank conflict");
  }
  if (pattern == "broadcast")
    return fmt::format("{}: {} share {} address{}", text, who, bytes / size,
                       bytes > size ? "es" : "");
  return fmt::format("{}: {} touch{} {} of {} bytes", text, who, offsets.size() == 1 ? "es" : "",
                     counted(runs, "run"), bytes / runs);
}

}  // namespace cltour::run
