#include "checksum.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

namespace cltour::intercept {
namespace {

const auto heap_start = reinterpret_cast<std::uintptr_t>(sbrk(0));  // Or a later place in it.

// Each step can be undone, so a change to any one word changes the result.
std::uint64_t mix_in(std::uint64_t sum, std::uint64_t address, std::uint64_t size) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  const auto* bytes = reinterpret_cast<const unsigned char*>(address);
  std::uint64_t word = 0;
  if (std::array<std::uint64_t, 4> lanes{}; size >= 2 * sizeof lanes) {
    // Separate sums do not wait for each other, so this keeps up with a copy.
    for (; size >= sizeof lanes; size -= sizeof lanes) {
#pragma GCC unroll 4
      for (std::uint64_t& lane : lanes) {
        std::memcpy(&word, bytes, sizeof word);
        lane = std::rotl(lane, 23) + word * odd;
        bytes += sizeof word;
      }
    }
    for (const std::uint64_t lane : lanes) sum = std::rotl(sum, 23) + lane * odd;
  }
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    std::memcpy(&word, bytes, sizeof word);
    sum = std::rotl(sum, 23) + word * odd;
  }
  for (; size > 0; --size) sum = std::rotl(sum, 23) + *bytes++ * odd;
  return sum * odd;
}

}  // namespace

std::uint64_t checksum(const Region& region, Coverage coverage) {
  constexpr std::uint64_t samples = 32, sample_size = 64;
  std::uint64_t sum = 0;
  // Counts bytes as if the rows lay end to end, and stops at the end of a row.
  const auto add = [&](std::uint64_t byte, std::uint64_t size) {
    std::uint64_t address = region.start;
    if (byte >= region.width) {
      const std::uint64_t row = byte / region.width;
      address += row / region.rows * region.slice_pitch + row % region.rows * region.row_pitch;
      byte %= region.width;
    }
    sum = mix_in(sum, address + byte, std::min(size, region.width - byte));
  };
  if (coverage == Coverage::every_byte || region.size() <= samples * sample_size) {
    for (std::uint64_t slice = 0; slice < region.slices; ++slice) {
      const std::uint64_t first = region.start + slice * region.slice_pitch;
      for (std::uint64_t row = 0; row < region.rows; ++row)
        sum = mix_in(sum, first + row * region.row_pitch, region.width);
    }
  } else {
    for (std::uint64_t i = 0; i < samples; ++i)
      add((region.size() - sample_size) * i / (samples - 1), sample_size);
  }
  return sum;
}

// With MS_ASYNC, msync does nothing but look at the addresses. The heap needs no system call.
bool is_mapped(const Region& region) {
  if (region.start >= heap_start && region.end() <= reinterpret_cast<std::uintptr_t>(sbrk(0)))
    return true;
  const std::uint64_t page = region.start - region.start % getpagesize();
  return msync(reinterpret_cast<void*>(page), region.end() - page, MS_ASYNC) == 0 ||
         errno != ENOMEM;
}

}  // namespace cltour::intercept
