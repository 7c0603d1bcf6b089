// --capture, outside the program. intercept/capture.cpp copies the launch, and cltour-run packs it.
#include "capture.hpp"

#include "support/os/process.hpp"
#include "tools/intercept/launcher/launcher.hpp"

namespace cltour::trace {

namespace fs = std::filesystem;

CaptureRequest::CaptureRequest(const std::string& which, const fs::path& folder)
    : kernel_(which.substr(0, which.find(':'))), given_folder_(folder) {
  if (kernel_.empty() || folder.empty())
    throw bad_input("--capture takes KERNEL or KERNEL:N, and a folder");
  if (contains(which, ":")) launch_ = parse_number(which.substr(kernel_.size() + 1), 1);
  folder_ = fs::weakly_canonical(fs::absolute(folder));
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  if (fs::exists(folder_) && !(fs::is_directory(folder_) && fs::is_empty(folder_)))
    throw bad_input("{} exists, and is not an empty folder. Nothing was run", folder.string());
  if (folder_ == fs::current_path())
    throw bad_input("--capture replaces its folder, so name one inside this");
  if (!fs::is_directory(folder_.parent_path()))
    throw bad_input("there is no folder {} to hold the capture", folder_.parent_path().string());

  setenv(capture_kernel_variable, kernel_.c_str(), 1);
  setenv(capture_launch_variable, std::to_string(launch_).c_str(), 1);
  setenv(capture_folder_variable, (scratch_.path() / "raw").c_str(), 1);
  intercept::ask_for_builds_from_source();
}

void CaptureRequest::finish(const Profile& profile) const {
  const fs::path raw = scratch_.path() / "raw";
  const std::string what = fmt::format("launch {} of kernel {}", launch_, kernel_);
  if (!fs::exists(raw)) {
    std::vector<std::string> seen;
    for (const auto& [name, by_device] : profile.kernels) {
      std::int64_t launches = 0;
      for (const auto& [device, total] : by_device) launches += total.launches;
      seen.push_back(fmt::format("{} ({})", name, launches));
    }
    throw bad_input("there was no {}, so nothing was captured. The program launched {}", what,
                    seen.empty() ? "no kernel" : join(seen, ", "));
  }
  const auto fail = [&](std::string_view why) {
    throw Error(Failure::system, fmt::format("{} was not captured: {}", what, why));
  };
  if (fs::exists(raw / "refusal")) fail(read_bytes(raw / "refusal", 1));
  if (!fs::exists(raw / "launch") || read_bytes(raw / "receipt", 1) != "\1")
    fail("the program ended before it began");

  const ProcessResult packing = run_process(
      {executable_path().parent_path() / "cltour-run", "--json", "--step=pack", raw, folder_},
      {.time_limit_s = 600});
  if (packing.exit_code != 0)
    fail(Json::accept(packing.out) ? Json::parse(packing.out).value("error", "")
                                   : packing.err + packing.signal);
  write_standard_error(
      fmt::format("\nCaptured {}. To replay it: cltour-run {}\n", what, shell_word(given_folder_)));
}

}  // namespace cltour::trace
