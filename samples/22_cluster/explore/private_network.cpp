#include "private_network.hpp"

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <fstream>

#include "support/os/process.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

bool tell_kernel(const char* file, const std::string& text) {
  return static_cast<bool>(std::ofstream(file) << text << std::flush);
}

// As `unshare -rn` does. Only root may make a network, but anyone may be root in a namespace of
// users, which gives no rights outside it.
bool leave_network() {
  if (unshare(CLONE_NEWNET) == 0) return true;
  const std::string user = fmt::format("0 {} 1", geteuid());
  const std::string group = fmt::format("0 {} 1", getegid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 && tell_kernel("/proc/self/uid_map", user) &&
         tell_kernel("/proc/self/setgroups", "deny") && tell_kernel("/proc/self/gid_map", group);
}

// As `ip link set lo up` does. A new network has that one interface, and it is off.
bool turn_loopback_on() {
  ifreq request{};
  std::strcpy(request.ifr_name, "lo");
  request.ifr_flags = IFF_UP;
  const int handle = socket(AF_INET, SOCK_DGRAM, 0);
  const bool done = ioctl(handle, SIOCSIFFLAGS, &request) == 0;
  close(handle);
  return done;
}

}  // namespace

// A child tries it, since there is no way back from a failure half way.
bool can_have_private_network() {
  return wait_for_child(
             start_child([] { return leave_network() && turn_loopback_on() ? 0 : 1; })) == 0;
}

void enter_private_network() {
  if (leave_network() && turn_loopback_on()) return;
  throw errno_error("cannot make a private network");
}

bool limit_private_network(std::size_t megabits_a_second) {
  const std::string rate = fmt::format("{}mbit", megabits_a_second);
  return run_process({"tc", "qdisc", "add", "dev", "lo", "root", "tbf", "rate", rate, "burst",
                      "128kb", "limit", "256mb"},
                     {.environment = {{"PATH", "/usr/sbin:/sbin:/usr/bin"}}})
             .exit_code == 0;
}
