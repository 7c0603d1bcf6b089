// The bytes that a command touches.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>

namespace cltour::intercept {

struct Bytes {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Runs of `width` bytes, in rows and slices. A plain range has one row.
struct Region {
  std::uint64_t start = 0;
  std::uint64_t width = 0;
  std::uint64_t rows = 1, row_pitch = 0;
  std::uint64_t slices = 1, slice_pitch = 0;

  std::uint64_t end() const {
    return start + (slices - 1) * slice_pitch + (rows - 1) * row_pitch + width;
  }
  std::uint64_t size() const { return width * rows * slices; }
  bool is_one_run() const { return size() == end() - start; }
  /// Whether all runs start at the same place in a row of this length.
  bool repeats_every(std::uint64_t pitch) const {
    return (rows == 1 || row_pitch % pitch == 0) && (slices == 1 || slice_pitch % pitch == 0);
  }
  auto operator<=>(const Region&) const = default;

  /// The first run that ends after `position`, which must be before end().
  Bytes run_after(std::uint64_t position) const {
    if (is_one_run()) return {start, end()};
    // How many steps of `pitch` it takes for something that ends at `end` to end after `position`.
    const auto steps = [position](std::uint64_t end, std::uint64_t pitch) {
      return end > position ? 0 : (position - end) / pitch + 1;
    };
    std::uint64_t begin = start;
    begin += steps(begin + (rows - 1) * row_pitch + width, slice_pitch) * slice_pitch;
    begin += steps(begin + width, row_pitch) * row_pitch;
    return {begin, begin + width};
  }
};

/// The first run of bytes that both hold.
inline std::optional<Bytes> overlap(const Region& a, const Region& b) {
  if (a.start >= b.end() || b.start >= a.end() || a.size() == 0 || b.size() == 0)
    return std::nullopt;
  if (const std::uint64_t pitch = a.row_pitch;
      pitch > 0 && a.repeats_every(pitch) && b.repeats_every(pitch)) {
    // Columns of one matrix need not be compared row by row.
    const std::uint64_t b_after_a = (b.start % pitch + pitch - a.start % pitch) % pitch;
    if (b_after_a >= a.width && b_after_a + b.width <= pitch) return std::nullopt;
  }
  for (std::uint64_t position = 0; position < std::min(a.end(), b.end());) {
    const Bytes of_a = a.run_after(position);
    const Bytes of_b = b.run_after(position);
    position = std::max(of_a.begin, of_b.begin);
    if (position < std::min(of_a.end, of_b.end))
      return Bytes{position, std::min(of_a.end, of_b.end)};
  }
  return std::nullopt;
}

}  // namespace cltour::intercept
