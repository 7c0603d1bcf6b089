// A map whose keys are regions, which finds those that overlap another without looking at them all.
#pragma once

#include <bit>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "tools/intercept/inside/region.hpp"

namespace cltour::check {

using intercept::Bytes;
using intercept::Region;

/// `Tag` tells apart the entries that have the same region.
template <typename Tag, typename Value>
class RegionMap {
 public:
  Value& at(const Region& region, const Tag& tag) {
    const Shape shape = shape_of(region);
    return groups_[shape][{shape.column(region.start), region, tag}];
  }

  /// Null if there is no such entry.
  const Value* find(const Region& region, const Tag& tag) const {
    const Shape shape = shape_of(region);
    const auto group = groups_.find(shape);
    if (group == groups_.end()) return nullptr;
    const auto entry = group->second.find({shape.column(region.start), region, tag});
    return entry == group->second.end() ? nullptr : &entry->second;
  }

  /// Returns whether there was such an entry.
  bool erase(const Region& region, const Tag& tag) {
    const Shape shape = shape_of(region);
    const auto group = groups_.find(shape);
    if (group == groups_.end() || !group->second.erase({shape.column(region.start), region, tag}))
      return false;
    if (group->second.empty()) groups_.erase(group);
    return true;
  }

  /// Returns how many are left.
  std::size_t erase_if(const auto& is_over) {
    std::size_t left = 0;
    for (auto& [shape, group] : groups_) {
      std::erase_if(group, [&](const auto& entry) { return is_over(entry.second); });
      left += group.size();
    }
    std::erase_if(groups_, [](const auto& group) { return group.second.empty(); });
    return left;
  }

  /// Calls `test` with the region, tag and value of each entry that may overlap this region, until
  /// one passes. A few of them may only be close to it.
  bool any_near(const Region& region, const auto& test) const {
    if (region.size() == 0) return false;
    for (const auto& [shape, group] : groups_) {
      const std::uint64_t pitch = shape.pitch, reach = std::uint64_t{1} << shape.width_bits;
      std::uint64_t first = 0, last = pitch;
      if (region.repeats_every(pitch) && region.width + 2 * reach < pitch) {
        first = shape.column(region.start + pitch - reach);
        last = shape.column(region.start + region.width - 1);
      }
      if (first > last &&
          any_in_columns(shape, group, std::exchange(first, 0), pitch, region, test))
        return true;
      if (any_in_columns(shape, group, first, last, region, test)) return true;
    }
    return false;
  }

  /// The same for all the entries that do overlap it. `visit` takes the bytes that they share.
  void each_overlap(const Region& region, const auto& visit) const {
    any_near(region, [&](const Region& other, const Tag& /*tag*/, const Value& value) {
      if (const auto bytes = overlap(other, region)) visit(value, *bytes);
      return false;
    });
  }

  std::vector<Value> overlapping(const Region& region) const {
    std::vector<Value> values;
    each_overlap(region, [&](const Value& value, Bytes /*shared*/) { values.push_back(value); });
    return values;
  }

  bool overlaps(const Region& region) const {
    return any_near(region, [&](const Region& other, const Tag& /*tag*/, const Value& /*value*/) {
      return overlap(other, region).has_value();
    });
  }

 private:
  /// Regions of about the same size are kept together, which bounds how far back to look for one.
  /// Columns of a matrix all span the whole of it, so those go by their place in a row first.
  struct Shape {
    std::uint64_t pitch = 1;
    int width_bits = 0, extent_bits = 0;

    std::uint64_t column(std::uint64_t position) const { return position % pitch >> width_bits; }
    auto operator<=>(const Shape&) const = default;
  };
  using Group = std::map<std::tuple<std::uint64_t, Region, Tag>, Value>;

  static Shape shape_of(const Region& region) {
    const auto bits = [](std::uint64_t size) { return static_cast<int>(std::bit_width(size)); };
    const int extent_bits = bits(region.end() - region.start);
    const std::uint64_t pitch = region.rows > 1 ? region.row_pitch : region.slice_pitch;
    if (region.is_one_run() || pitch <= region.width || !region.repeats_every(pitch))
      return {1, 0, extent_bits};
    return {pitch, bits(region.width), extent_bits};
  }

  static bool any_in_columns(const Shape& shape, const Group& group, std::uint64_t first,
                             std::uint64_t last, const Region& region, const auto& test) {
    const std::uint64_t extent = std::uint64_t{1} << std::min(shape.extent_bits, 63);
    const Region earliest{region.start - std::min(region.start, extent)};
    for (auto entry = group.lower_bound({first, earliest, {}}); entry != group.end();) {
      const auto& [column, other, tag] = entry->first;
      if (column > last) break;
      if (other.start < earliest.start) {
        entry = group.lower_bound({column, earliest, {}});
      } else if (other.start >= region.end()) {
        entry = group.lower_bound({column + 1, earliest, {}});
      } else if (test(other, tag, (entry++)->second)) {
        return true;
      }
    }
    return false;
  }

  std::map<Shape, Group> groups_;
};

}  // namespace cltour::check
