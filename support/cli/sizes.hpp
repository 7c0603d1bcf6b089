// Sizes as users write them, and the limits that a device sets on them.
#pragma once

#include <CL/opencl.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

/// One to three numbers, dimension 0 first. Empty stands for "not given".
using Size = std::vector<std::size_t>;

/// The largest size, offset or count. Some GPUs keep their ids in 32 signed bits.
constexpr std::size_t max_extent = 2'147'483'647;

std::size_t parse_number(std::string_view text, std::size_t least, std::size_t most = max_extent);

/// Reads "16", "12x12", "12X12" or "12,12".
Size parse_size(std::string_view text);
/// As parse_size, but zeros are allowed: an offset, or the id of a work-item.
Size parse_position(std::string_view text);

std::string format_size(const Size& size);          ///< "12x12"
std::string format_position(const Size& position);  ///< "(6,5)", or "11" in one dimension

/// Stops at the largest size_t instead of overflowing.
std::size_t product(const Size& size);

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Each dimension rounded up to whole work-groups. An empty `local` changes nothing.
Size round_up(const Size& global, const Size& local);

/// An empty size gives cl::NullRange.
cl::NDRange to_range(const Size& size);
Size to_size(const cl::NDRange& range);

/// Throws an Error, with the limit, if a work-group of this size is past it.
void check_local_size(const Size& local, const cl::Device& device);
void check_local_size(const Size& local, const cl::Device& device, const cl::Kernel& kernel);

/// Throws an Error, with the limit, unless buffers of these sizes fit on the device together.
void check_buffers_fit(const std::vector<double>& bytes, const cl::Device& device,
                       std::string_view what);
/// The same for `vectors` buffers of `length` floats each.
void check_vectors_fit(std::size_t vectors, std::size_t length, const cl::Device& device);

}  // namespace cltour
