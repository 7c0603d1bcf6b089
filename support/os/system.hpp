// Where things are on this machine, which cores we may use, and why a system call failed.
#pragma once

#include <filesystem>
#include <string>

#include "cltour/errors.hpp"

namespace cltour {

/// The Error for a system call that has just failed: `what`, and the cause in errno.
Error errno_error(const std::string& what);

std::filesystem::path executable_path();

/// A folder that ships with the programs, such as "kernels", found from the executable.
std::filesystem::path data_folder(const std::string& name);

/// The tour's folder under an XDG variable, or under its default in the home folder.
std::filesystem::path user_folder(const char* variable, const char* default_in_home);

/// Where the user's cache keeps something about a device, as in tuning-PLATFORM-DEVICE.json.
std::filesystem::path cache_file_for(const std::string& subject, const cl::Device& device);

/// False under taskset, or with more threads than cores.
bool can_pin_threads();

/// Call it before OpenCL. Left to itself, Linux often runs all of PoCL's threads on one core for
/// the whole of a short job, which spoils timings. POCL_AFFINITY=0 in the environment overrides it.
void pin_pocl_threads();

}  // namespace cltour
