#include "support/device_pair.hpp"

#include <algorithm>
#include <vector>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "common/src/text.hpp"
#include "support/console.hpp"

namespace cltour {
namespace {

DevicePair join_devices(const cl::Device& first, const cl::Device& second) {
  if (first() == second()) {
    const cl::Context context(first);
    return {Pairing::one_device, {first, first}, {context, context}};
  }
  if (first.getInfo<CL_DEVICE_PLATFORM>() != second.getInfo<CL_DEVICE_PLATFORM>()) {
    return {Pairing::cross_platform, {first, second}, {cl::Context(first), cl::Context(second)}};
  }
  const cl::Context context(std::vector<cl::Device>{first, second});
  return {Pairing::shared_context, {first, second}, {context, context}};
}

// Two halves of the device, or nothing if it cannot be split.
std::vector<cl::Device> split_in_two(cl::Device device) {
  const auto ways = device.getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  const cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  if (units < 2 || std::count(ways.begin(), ways.end(), CL_DEVICE_PARTITION_EQUALLY) == 0)
    return {};

  // Kept until the process ends: PoCL 3.1 uses a sub-device's memory after its release.
  static auto* const kept = new std::vector<cl::Device>;
  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
  std::vector<cl::Device> parts;
  device.createSubDevices(halves, &parts);
  kept->insert(kept->end(), parts.begin(), parts.end());
  return parts;
}

}  // namespace

void PairOptions::add_to(CommandLine& command_line) {
  command_line.common(*this, Draws::timeline);
  command_line.text("--devices", "A,B", devices, "The two devices, each as --device takes it");
}

DevicePair pair_devices(const PairOptions& options) {
  if (!options.devices.empty()) {
    const std::vector<std::string_view> names = split(options.devices, ',');
    if (names.size() != 2 || trim(names[0]).empty() || trim(names[1]).empty()) {
      throw Error(Failure::bad_input,
                  fmt::format("--devices: '{}' is not two devices, such as 0,1 or gpu,cpu",
                              options.devices));
    }
    return join_devices(select_device(names[0]), select_device(names[1]));
  }

  const cl::Device first = select_device(options.device);
  std::vector<cl::Device> others = all_devices();
  std::erase_if(others,
                [&](const cl::Device& other) { return other() == first() || is_simulator(other); });
  for (const cl::Device& other : others) {
    if (device_kind(other) != device_kind(first)) return join_devices(first, other);
  }
  if (!others.empty()) return join_devices(first, others.front());

  const std::vector<cl::Device> halves = split_in_two(first);
  if (halves.size() < 2) return join_devices(first, first);
  DevicePair pair = join_devices(halves[0], halves[1]);
  pair.pairing = Pairing::sub_devices;
  return pair;
}

std::array<cl::Program, 2> build_for_pair(const DevicePair& pair,
                                          const std::filesystem::path& file) {
  const cl::Program first = build_program(pair.contexts[0], file);
  if (pair.pairing != Pairing::cross_platform) return {first, first};
  return {first, build_program(pair.contexts[1], file)};
}

std::string_view pairing_name(Pairing pairing) {
  constexpr std::array names = {"shared-context", "cross-platform", "sub-devices", "one-device"};
  return names.at(static_cast<std::size_t>(pairing));
}

void say_pair(const DevicePair& pair) {
  constexpr std::array meanings = {"two devices of one platform, in one context",
                                   "two platforms, so two contexts, which share nothing",
                                   "one device split into two halves, in one context",
                                   "two queues on the same device"};
  for (std::size_t i = 0; i < 2; ++i) {
    const cl::Device& device = pair.devices[i];
    const cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    say("{} {} ({}, {} compute unit{})", i == 0 ? "First:  " : "Second: ", device_name(device),
        device_kind(device), units, units == 1 ? "" : "s");
  }
  say("Pairing: {}: {}", pairing_name(pair.pairing),
      meanings.at(static_cast<std::size_t>(pair.pairing)));
}

Json::Object to_json(const DevicePair& pair) {
  return {{"pairing", pairing_name(pair.pairing)},
          {"devices", Json::Array{device_name(pair.devices[0]), device_name(pair.devices[1])}}};
}

}  // namespace cltour
