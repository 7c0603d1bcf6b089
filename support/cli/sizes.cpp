#include "support/cli/sizes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

Size parse_dimensions(std::string_view text, std::size_t least) {
  std::string plain = lower_case(trim(text));
  if (plain.starts_with('(') && plain.ends_with(')')) plain = plain.substr(1, plain.size() - 2);
  std::replace(plain.begin(), plain.end(), ',', 'x');
  const std::vector<std::string_view> parts = split(plain, 'x');
  if (parts.size() > 3 || std::count(parts.begin(), parts.end(), "") > 0) {
    throw bad_input("'{}' is not one to three numbers, such as 16, 12x12 or 8x4x2", text);
  }
  Size size;
  for (const std::string_view part : parts) size.push_back(parse_number(part, least));
  return size;
}

void check_group_total(const Size& local, std::size_t limit, std::string_view whose) {
  if (product(local) <= limit) return;
  throw bad_input(
      "local size {} is {} work-items a group, past the limit of {} for {}: choose a smaller one",
      format_size(local), product(local), limit, whose);
}

}  // namespace

std::size_t parse_number(std::string_view text, std::size_t least, std::size_t most) {
  text = trim(text);
  std::size_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size() || number < least ||
      number > most) {
    throw bad_input("'{}' is not a whole number from {} to {}", text, least, most);
  }
  return number;
}

Size parse_size(std::string_view text) {
  return parse_dimensions(text, 1);
}

Size parse_position(std::string_view text) {
  return parse_dimensions(text, 0);
}

std::string format_size(const Size& size) {
  return fmt::format("{}", fmt::join(size, "x"));
}

std::string format_position(const Size& position) {
  return position.size() == 1 ? format_size(position)
                              : fmt::format("({})", fmt::join(position, ","));
}

std::size_t product(const Size& size) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  std::size_t total = 1;
  for (const std::size_t extent : size) {
    total = extent != 0 && total > most / extent ? most : total * extent;
  }
  return total;
}

Size round_up(const Size& global, const Size& local) {
  Size padded = global;
  for (std::size_t d = 0; d < local.size(); ++d) padded.at(d) = round_up(global.at(d), local[d]);
  return padded;
}

cl::NDRange to_range(const Size& size) {
  switch (size.size()) {
    case 0:
      return cl::NullRange;
    case 1:
      return {size[0]};
    case 2:
      return {size[0], size[1]};
    default:
      return {size[0], size[1], size[2]};
  }
}

Size to_size(const cl::NDRange& range) {
  return {range.get(), range.get() + range.dimensions()};
}

void check_local_size(const Size& local, const cl::Device& device) {
  const Size limits = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  for (std::size_t d = 0; d < local.size(); ++d) {
    if (local[d] <= limits.at(d)) continue;
    throw bad_input(
        "local size {} in dimension {} is past the limit of {} for this device "
        "(CL_DEVICE_MAX_WORK_ITEM_SIZES): choose a smaller one",
        local[d], d, limits[d]);
  }
  check_group_total(local, device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                    "this device (CL_DEVICE_MAX_WORK_GROUP_SIZE)");
}

void check_local_size(const Size& local, const cl::Device& device, const cl::Kernel& kernel) {
  check_local_size(local, device);
  // A kernel that needs many registers has a lower limit than its device.
  check_group_total(local, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                    "this kernel (CL_KERNEL_WORK_GROUP_SIZE)");
}

void check_buffers_fit(const std::vector<double>& bytes, const cl::Device& device,
                       std::string_view what) {
  const auto check = [what](double needed, cl_ulong limit, std::string_view where) {
    if (needed <= static_cast<double>(limit)) return;
    throw bad_input("{} needs {} {}, past the device's memory limit of {}: use a smaller size",
                    what, format_bytes(needed), where, format_bytes(static_cast<double>(limit)));
  };
  double total = 0;
  for (const double one : bytes) {
    check(one, device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), "in one buffer");
    total += one;
  }
  check(total, device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(), "in all");
}

void check_vectors_fit(std::size_t vectors, std::size_t length, const cl::Device& device) {
  const std::vector<double> bytes(vectors, static_cast<double>(length) * sizeof(float));
  check_buffers_fit(bytes, device, fmt::format("a size of {} elements", length));
}

}  // namespace cltour
