#include "support/cli/device_pair.hpp"

#include "cltour/devices.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

DevicePair pair_of(const cl::Device& first, const cl::Device& second) {
  if (first() == second()) return {Pairing::one_device, {first, second}};
  const bool same = first.getInfo<CL_DEVICE_PLATFORM>() == second.getInfo<CL_DEVICE_PLATFORM>();
  return {same ? Pairing::shared_context : Pairing::cross_platform, {first, second}};
}

}  // namespace

DevicePair pair_devices(const std::string& both, const std::string& first,
                        std::array<cl::Device, 2> (*split_in_two)(cl::Device)) {
  if (!both.empty()) {
    const std::vector<std::string_view> names = split(both, ',');
    if (names.size() != 2 || trim(names[0]).empty() || trim(names[1]).empty()) {
      throw bad_input("--devices: '{}' is not two devices, such as 0,1 or gpu,cpu", both);
    }
    return pair_of(select_device(names[0]), select_device(names[1]));
  }

  const cl::Device chosen = select_device(first);
  std::vector<cl::Device> others = all_devices();
  std::erase_if(
      others, [&](const cl::Device& other) { return other() == chosen() || is_simulator(other); });
  for (const cl::Device& other : others) {
    if (device_kind(other) != device_kind(chosen)) return pair_of(chosen, other);
  }
  if (!others.empty()) return pair_of(chosen, others.front());
  const std::array<cl::Device, 2> halves = split_in_two(chosen);
  return {halves[0]() == chosen() ? Pairing::one_device : Pairing::sub_devices, halves};
}

void show_pair(Report& report, const DevicePair& pair) {
  constexpr std::array names = {"shared-context", "cross-platform", "sub-devices", "one-device"};
  constexpr std::array meanings = {"two devices of one platform, in one context",
                                   "two platforms, so two contexts, which share nothing",
                                   "one device split into two halves, in one context",
                                   "two queues on the same device"};
  const auto index = static_cast<std::size_t>(pair.pairing);
  Json members = {{"pairing", names.at(index)}};
  for (std::size_t i = 0; i < 2; ++i) {
    const cl::Device& device = pair.devices[i];
    report.say("{} {} ({}, {})", i == 0 ? "First:  " : "Second: ", device_name(device),
               device_kind(device),
               counted(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), "compute unit"));
    members["devices"].push_back(device_name(device));
  }
  report.say("Pairing: {}: {}", names.at(index), meanings.at(index));
  report.add(members);
}

}  // namespace cltour
