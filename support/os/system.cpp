#include "support/os/system.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cltour/devices.hpp"
#include "support/report/text.hpp"

namespace cltour {

namespace fs = std::filesystem;

Error errno_error(const std::string& what) {
  return {Failure::system, what + ": " + std::strerror(errno)};
}

fs::path executable_path() {
  return fs::read_symlink("/proc/self/exe");
}

fs::path data_folder(const std::string& name) {
  // With links resolved, a build log names the file that the reader edits.
  return fs::weakly_canonical(executable_path().parent_path() / "../share/cltour" / name);
}

fs::path user_folder(const char* variable, const char* default_in_home) {
  const char* chosen = std::getenv(variable);
  const char* home = std::getenv("HOME");
  return (chosen && *chosen ? chosen : fs::path(home ? home : ".") / default_in_home) / "cltour";
}

std::filesystem::path cache_file_for(const std::string& subject, const cl::Device& device) {
  std::string name = lower_case(platform_name(device) + " " + device_name(device)).substr(0, 200);
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c); }, '-');
  return user_folder("XDG_CACHE_HOME", ".cache") / (subject + "-" + name + ".json");
}

// PoCL pins thread i to core i, even if we may not use that core, and aborts if there is none.
bool can_pin_threads() {
  const long cores = sysconf(_SC_NPROCESSORS_CONF);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < cores)
    return false;
  for (const char* name :
       {"POCL_MAX_PTHREAD_COUNT", "POCL_PTHREAD_MIN_THREADS", "POCL_CPU_MAX_CU_COUNT",
        "POCL_CPU_MIN_CU_COUNT", "POCL_MAX_COMPUTE_UNITS", "POCL_MIN_COMPUTE_UNITS"}) {
    if (std::getenv(name) && std::atol(std::getenv(name)) > cores) return false;
  }
  return true;
}

void pin_pocl_threads() {
  if (can_pin_threads()) setenv("POCL_AFFINITY", "1", 0);
}

}  // namespace cltour
