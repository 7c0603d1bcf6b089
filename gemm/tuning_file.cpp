#include "gemm/tuning_file.hpp"

#include <algorithm>
#include <cctype>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "common/src/text.hpp"
#include "support/console.hpp"
#include "support/json.hpp"
#include "support/system.hpp"

namespace cltour::gemm {
namespace {

constexpr std::int64_t format_version = 1;

template <typename T>
const T& value_as(const Json& json) {
  if (const T* value = std::get_if<T>(&json.value())) return *value;
  throw Error(Failure::bad_input, "it is damaged");
}

}  // namespace

std::filesystem::path tuning_path(const cl::Device& device) {
  std::string name = lower_case(platform_name(device) + " " + device_name(device)).substr(0, 200);
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c); }, '-');
  return user_folder("XDG_CACHE_HOME", ".cache") / fmt::format("tuning-{}.json", name);
}

Tuning parse_tuning(std::string_view text, const cl::Device& device) {
  const Json file = Json::parse(text);
  if (value_as<std::int64_t>(file["format_version"]) != format_version) {
    throw Error(Failure::bad_input, "its format version is unknown");
  }
  if (value_as<std::string>(file["device"]) != device_name(device) ||
      value_as<std::string>(file["driver"]) != device.getInfo<CL_DRIVER_VERSION>()) {
    throw Error(Failure::bad_input, "it was tuned for another device or driver");
  }
  Tuning tuning;
  for (const auto& [name, values] : value_as<Json::Object>(file["kernels"])) {
    Parameters& parameters = tuning[name];
    for (const auto& [key, value] : value_as<Json::Object>(values)) {
      parameters[key] = value_as<std::int64_t>(value);
    }
    // Only known sizes reach a kernel: others could make it leave its buffers.
    if (std::ranges::count(fitting_parameters(step_named(name), device), parameters) == 0) {
      throw Error(Failure::bad_input, fmt::format("its parameters for {} are not valid", name));
    }
  }
  return tuning;
}

Tuning load_tuning(const cl::Device& device) {
  const std::filesystem::path file = tuning_path(device);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return {};
  try {
    return parse_tuning(decode_text(read_bytes(file, 1), "it"), device);
  } catch (const Error& error) {
    note(fmt::format("ignoring {}: {}. --tune writes it again", file.string(), error.what()));
    return {};
  }
}

void save_tuning(const Tuning& tuning, const cl::Device& device) {
  Json::Object kernels;
  for (const auto& [name, parameters] : tuning) {
    kernels.emplace_back(name, Json::Object(parameters.begin(), parameters.end()));
  }
  const Json file = Json::Object{{"format_version", format_version},
                                 {"device", device_name(device)},
                                 {"driver", device.getInfo<CL_DRIVER_VERSION>()},
                                 {"kernels", kernels}};
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(tuning_path(device).parent_path(), reported_by_the_write);
  replace_file(tuning_path(device), file.dump());
}

}  // namespace cltour::gemm
