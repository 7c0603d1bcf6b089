// The most that a device can move and compute, and how near a kernel comes. Lesson 11 explains it.
#pragma once

#include "support/support.hpp"

namespace cltour {

/// What one launch had to do, and how long it took.
struct Work {
  std::string name;
  double bytes = 0, operations = 0, ms = 0;

  double gb_s() const { return bytes / ms / 1e6; }
  double gflops() const { return operations / ms / 1e6; }
};

struct Roofs {
  double gb_s = 0, gflops = 0;

  bool is_bound_by_memory(const Work& work) const {
    return work.bytes / gb_s >= work.operations / gflops;
  }
  const char* name_for(const Work& work) const {
    return is_bound_by_memory(work) ? "bandwidth" : "peak";
  }
  /// A device moves bytes and computes at the same time, so the slower of the two sets the limit.
  double share_reached(const Work& work) const {
    return std::max(work.gb_s() / gb_s, work.gflops() / gflops);
  }
};

struct MeasuredRoofs {
  Work copy, arithmetic;
  Verdict verdict;  ///< On the results of those two kernels.

  Roofs roofs() const { return {copy.gb_s(), arithmetic.gflops()}; }
};

/// The side of matrices that are too large for the cache, if the device has the memory and speed.
std::size_t side_for_roofs(const cl::CommandQueue& queue, const std::filesystem::path& kernels);

/// Times the copy of so many floats, and checks it.
std::pair<Work, Verdict> measure_copy(const cl::CommandQueue& queue,
                                      const std::filesystem::path& kernels, std::size_t floats);
MeasuredRoofs measure_roofs(const cl::CommandQueue& queue, const std::filesystem::path& kernels,
                            std::size_t side);

/// Measures them once for each device and driver, and keeps them in the user's cache.
Roofs cached_roofs(const cl::CommandQueue& queue, const std::filesystem::path& kernels);

/// Draws it below what the picture has so far.
void draw_roofline(Svg& svg, const cl::Device& device, const Roofs& roofs,
                   std::vector<Work> kernels);

}  // namespace cltour
