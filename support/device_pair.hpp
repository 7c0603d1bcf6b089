// Two devices to work with, on whatever the machine has.
#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <string>
#include <string_view>

#include "support/command_line.hpp"
#include "support/json.hpp"

namespace cltour {

enum class Pairing { shared_context, cross_platform, sub_devices, one_device };

struct DevicePair {
  Pairing pairing = Pairing::one_device;
  std::array<cl::Device, 2> devices;
  std::array<cl::Context, 2> contexts;  ///< The same context twice, unless cross_platform.
};

struct PairOptions : CommonOptions {
  std::string devices;  ///< "A,B", each as --device takes it.

  void add_to(CommandLine& command_line);
};

/// Takes the two that --devices names. Otherwise the first is the one that --device selects, and
/// the second a device of another kind, else any other, else the first is split in two, else used
/// twice. Oclgrind is never chosen as the second.
DevicePair pair_devices(const PairOptions& options);

/// The program for each of the two contexts.
std::array<cl::Program, 2> build_for_pair(const DevicePair& pair,
                                          const std::filesystem::path& file);

/// "shared-context", "cross-platform", "sub-devices" or "one-device".
std::string_view pairing_name(Pairing pairing);

void say_pair(const DevicePair& pair);

/// The members `pairing` and `devices`.
Json::Object to_json(const DevicePair& pair);

}  // namespace cltour
