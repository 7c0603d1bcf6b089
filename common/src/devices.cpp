#include "cltour/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <locale>

#include "cltour/errors.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

constexpr std::string_view how_to_install =
    "Install a driver. PoCL runs OpenCL on any CPU:\n"
    "  Debian, Ubuntu:  sudo apt install pocl-opencl-icd\n"
    "  Fedora:          sudo dnf install pocl\n"
    "  Arch:            sudo pacman -S pocl\n"
    "A GPU needs its vendor's OpenCL package: see docs/troubleshooting.md.";

constexpr std::string_view why_pocl_is_empty =
    "PoCL is installed, but could not start. It needs a folder for its cache: make HOME writable, "
    "or\nset POCL_CACHE_DIR to a folder that is. If POCL_DEVICES is set, check that too.";

constexpr std::string_view why_rusticl_is_empty =
    "Mesa's rusticl offers only the devices of the drivers that RUSTICL_ENABLE names. Put a line\n"
    "such as export RUSTICL_ENABLE=iris in ~/.profile. docs/troubleshooting.md has more.";

constexpr std::string_view why_empty =
    "That driver is installed, but its hardware is absent or may not be opened: cltour-devices "
    "may\nknow why. Install a driver for the CPU to go on without it, such as pocl-opencl-icd.";

std::string describe_empty_platform(const std::string& name) {
  if (name != "rusticl") return fmt::format("platform {} has no device", name);
  const char* enabled = std::getenv("RUSTICL_ENABLE");
  if (enabled && *enabled) {
    return fmt::format(
        "platform rusticl has no device for RUSTICL_ENABLE={}. The usual names are radeonsi (AMD), "
        "iris (Intel) and llvmpipe (CPU)",
        enabled);
  }
  return "platform rusticl has no device. Set RUSTICL_ENABLE to radeonsi (AMD), iris (Intel) or "
         "llvmpipe (CPU)";
}

std::string_view advice_for(std::string_view problems) {
  if (contains(problems, "Portable Computing Language")) return why_pocl_is_empty;
  if (contains(problems, "RUSTICL_ENABLE")) return why_rusticl_is_empty;
  return problems.empty() ? how_to_install : why_empty;
}

void add_platform(const cl::Platform& platform, Discovery& found) {
  std::string name = "with no name";
  try {
    name = platform.getInfo<CL_PLATFORM_NAME>();
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (devices.empty()) throw cl::Error(CL_DEVICE_NOT_FOUND);
    for (const cl::Device& device : devices) {
      device_name(device);  // A device that cannot give its name is of no use.
      found.devices.push_back(device);
    }
  } catch (const cl::Error& error) {
    found.problems.push_back(error.err() == CL_DEVICE_NOT_FOUND
                                 ? describe_empty_platform(name)
                                 : fmt::format("platform {} is broken: {}", name, describe(error)));
  }
}

std::string to_lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = std::tolower(c, std::locale::classic());
  return lowered;
}

bool matches(const cl::Device& device, const std::string& wanted) {
  if (wanted == "cpu" || wanted == "gpu") return to_lower(device_kind(device)) == wanted;
  std::string names = to_lower(device_name(device) + '\n' + platform_name(device));
  if (contains(names, "portable computing language")) names += "\npocl";
  return contains(names, wanted);
}

int preference(const cl::Device& device) {
  if (is_simulator(device)) return 0;
  return device_kind(device) == "GPU" ? 2 : 1;
}

std::string list_devices(const std::vector<cl::Device>& devices) {
  std::string list;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    list += fmt::format("\n  {}: {} ({})", i, device_name(devices[i]), device_kind(devices[i]));
  }
  return list;
}

}  // namespace

Discovery discover() {
  Discovery found;
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) found.problems.push_back(describe(error));
  }
  for (const cl::Platform& platform : platforms) add_platform(platform, found);
  return found;
}

std::vector<cl::Device> all_devices() {
  const Discovery found = discover();
  if (!found.devices.empty()) return found.devices;
  std::string problems;
  for (const std::string& problem : found.problems) problems += fmt::format("  {}\n", problem);
  throw Error(Failure::system,
              fmt::format("no OpenCL device was found.\n{}{}", problems, advice_for(problems)));
}

cl::Device select_device(std::string_view selector) {
  const char* from_environment = std::getenv("CLTOUR_DEVICE");
  const bool use_environment = selector.empty() && from_environment != nullptr;
  if (use_environment) selector = from_environment;
  const std::string wanted = to_lower(trim(selector));
  const std::vector<cl::Device> devices = all_devices();

  // A longer number is a model, such as 4090.
  const bool is_index = !wanted.empty() && wanted.size() <= 2 &&
                        wanted.find_first_not_of("0123456789") == std::string::npos;
  if (is_index && std::stoul(wanted) < devices.size()) return devices[std::stoul(wanted)];

  const cl::Device* best = nullptr;
  for (const cl::Device& device : devices) {
    if (is_index || !matches(device, wanted)) continue;
    if (!best || preference(device) > preference(*best)) best = &device;
  }
  if (best) return *best;
  throw Error(Failure::bad_input,
              fmt::format("no device matches '{}'{}. Choose one of:{}", selector,
                          use_environment ? " (from CLTOUR_DEVICE)" : "", list_devices(devices)));
}

std::string device_name(const cl::Device& device) {
  return std::string(trim(device.getInfo<CL_DEVICE_NAME>()));
}

std::string platform_name(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
}

std::string_view device_kind(const cl::Device& device) {
  if (is_simulator(device)) return "simulator";
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if (type & CL_DEVICE_TYPE_GPU) return "GPU";
  if (type & CL_DEVICE_TYPE_CPU) return "CPU";
  return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "other";
}

bool is_simulator(const cl::Device& device) {
  return device_name(device).starts_with("Oclgrind");
}

bool supports_out_of_order(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

}  // namespace cltour
