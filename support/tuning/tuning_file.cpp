#include "support/tuning/tuning_file.hpp"

#include <dirent.h>
#include <sys/file.h>

#include <algorithm>

#include "cltour/devices.hpp"
#include "cltour/files.hpp"
#include "support/os/output.hpp"
#include "support/os/system.hpp"
#include "support/report/console.hpp"
#include "support/report/json.hpp"
#include "support/report/text.hpp"

namespace cltour {

constexpr int format_version = 1;

std::string format_parameters(const Gemm::Parameters& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

std::filesystem::path tuning_path(const cl::Device& device) {
  return cache_file_for("tuning", device);
}

Gemm::Tuning parse_tuning(std::string_view text, const cl::Device& device,
                          Candidates candidates) try {
  const auto refuse_nesting_and_fractions = [](int depth, Json::parse_event_t /*event*/,
                                               Json& value) {
    if (depth > 32 || (depth == 3 && value.is_number_float())) {
      throw bad_input("it is damaged");
    }
    return true;
  };
  const Json file = Json::parse(text, refuse_nesting_and_fractions);
  if (file.at("format_version") != format_version) {
    throw bad_input("its format version is unknown");
  }
  if (file.at("device") != device_name(device) ||
      file.at("driver") != device.getInfo<CL_DRIVER_VERSION>()) {
    throw bad_input("it was tuned for another device or driver");
  }
  auto tuning = file.at("kernels").get<Gemm::Tuning>();
  for (const auto& [kernel, parameters] : tuning) {
    const std::vector<Gemm::Parameters> known = candidates(kernel, device);
    if (!known.empty() && std::ranges::count(known, parameters) == 0)
      throw bad_input("its parameters for {} are not valid", kernel);
  }
  return tuning;
} catch (const Json::exception&) {
  throw bad_input("it is damaged");
}

Gemm::Tuning load_tuning(const cl::Device& device, Candidates candidates) {
  const std::filesystem::path file = tuning_path(device);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return {};
  try {
    return parse_tuning(decode_text(read_bytes(file, 1), "it"), device, candidates);
  } catch (const Error& error) {
    note(fmt::format("ignoring {}: {}. --tune writes it again", file.string(), error.what()));
    return {};
  }
}

void save_tuning(const Gemm::Tuning& winners, const cl::Device& device, Candidates candidates) {
  const std::filesystem::path file = tuning_path(device);
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(file.parent_path(), reported_by_the_write);
  // Another run may have saved since this one began, so read the file again, under a lock.
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(file.parent_path().c_str()), closedir);
  if (folder) flock(dirfd(folder.get()), LOCK_EX);
  Gemm::Tuning all = winners;
  all.merge(load_tuning(device, candidates));
  replace_file(file, json_text({{"format_version", format_version},
                                {"device", device_name(device)},
                                {"driver", device.getInfo<CL_DRIVER_VERSION>()},
                                {"kernels", all}}));
}

}  // namespace cltour
