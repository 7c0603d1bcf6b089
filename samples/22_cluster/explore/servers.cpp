#include "servers.hpp"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <mutex>

#include "support/os/process.hpp"
#include "support/support.hpp"

using namespace cltour;
namespace fs = std::filesystem;

namespace {

// A server listens on the port that it is given, and on the two after it.
constexpr std::size_t first_port = 12020, ports_each = 3;

// From the kernel's table of sockets, where 0A means listening. To find out by connecting would
// leave the server with a client that says nothing.
std::size_t ports_in_use(std::size_t server) {
  std::ifstream table("/proc/self/net/tcp");
  std::size_t found = 0;
  for (std::string line; std::getline(table, line);) {
    for (std::size_t i = 0; i < ports_each; ++i) {
      const std::size_t port = first_port + server * ports_each + i;
      found += contains(line, fmt::format(":{:04X} 00000000:0000 0A", port));
    }
  }
  return found;
}

// All the devices compute on this machine, so each gets cores of its own; the local one is first.
// If there are too few, the servers share. Left to itself, Linux often runs all on one core.
std::vector<cpu_set_t> divide_cores(std::size_t devices) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  const std::size_t total = std::max(CPU_COUNT(&allowed), 1);
  const std::size_t each = std::max<std::size_t>(total / devices, 1);
  std::vector<cpu_set_t> shares(devices);
  std::size_t device = 0, assigned = 0;
  for (std::size_t core = 0; core < CPU_SETSIZE && device < devices; ++core) {
    if (!CPU_ISSET(core, &allowed)) continue;
    CPU_SET(core, &shares[device]);
    if (++assigned % each == 0) ++device;
  }
  for (; device < devices; ++device) shares[device] = device > 0 ? shares[device - 1] : allowed;
  return shares;
}

// Client and servers must be the same PoCL. One in a folder of its own, as from conda-forge, is not
// among the system's drivers.
void use_pocl_of(const fs::path& pocld, int cores) {
  const fs::path vendors = pocld.parent_path().parent_path() / "etc/OpenCL/vendors/";
  if (fs::is_directory(vendors)) {
    setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
    unsetenv("OCL_ICD_FILENAMES");
  }
  setenv("POCL_CPU_MAX_CU_COUNT", std::to_string(cores).c_str(), 1);
  setenv("POCL_AFFINITY", "0", 1);  // Else all would pin their threads to the same cores.
  setenv("POCL_DEVICES", "cpu", 1);
  unsetenv("CLTOUR_DEVICE");  // It chooses among the system's drivers.
}

pid_t start_server(const fs::path& pocld, std::size_t port, const cpu_set_t& cores) {
  return start_program({pocld, "-a", "127.0.0.1", "-p", std::to_string(port)}, [&] {
    setsid();  // Ctrl-C is for us alone, or a server's end would be taken for a failure.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // PoCL 6.0's client can crash if an answer comes before the thread that asked has run again. A
    // server on the same core invites that, by interrupting the thread. One of this class waits.
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_BATCH, &no_priority);
    sched_setaffinity(0, sizeof cores, &cores);
    // It stands for another machine, which a tool that watches this program would not see.
    for (const char* name : {"LD_PRELOAD", "OPENCL_LAYERS"}) unsetenv(name);
  });
}

void watch_server(Report& report, pid_t process, std::size_t number) {
  const int status = wait_for_child(process);
  const std::string how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                              : fmt::format("exit status {}", WEXITSTATUS(status));
  abandon(report, {Failure::system,
                   fmt::format("server {} has ended ({}), so there is no result", number, how)});
}

volatile std::sig_atomic_t crash_json_descriptor = -1;  // A handler takes no arguments of ours.

// A signal handler may call next to nothing. It waits first, so that watch_server can say more.
void on_crash(int /*signal*/) {
  constexpr std::string_view text =
      "error: the program crashed. PoCL's remote driver may do that when it loses a server; so may "
      "a kernel that leaves its buffer\n";
  constexpr std::string_view json = "{\"correct\": false, \"error\": \"the program crashed\"}\n";
  sleep(1);
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
  if (crash_json_descriptor >= 0)
    std::ignore = write(crash_json_descriptor, json.data(), json.size());
  _exit(static_cast<int>(Failure::system));
}

}  // namespace

void explain_crashes(const Report& report) {
  crash_json_descriptor = report.json_descriptor();
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(signal, on_crash);
}

void abandon(Report& report) {
  static std::mutex only_the_first;
  only_the_first.lock();
  std::_Exit(report.fail());
}

void abandon(Report& report, const Error& error) try { throw error; } catch (...) {
  abandon(report);
}

std::vector<pid_t> start_servers(Report& report, const fs::path& pocld, std::size_t count) {
  const std::vector<cpu_set_t> cores = divide_cores(count + 1);
  use_pocl_of(pocld, CPU_COUNT(cores.data()));
  std::vector<pid_t> servers;
  std::string drivers = "cpu";
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t port = first_port + i * ports_each;
    if (ports_in_use(i) > 0) {
      throw Error(Failure::system, fmt::format("another program has one of the ports {} to {}",
                                               port, port + ports_each - 1));
    }
    servers.push_back(start_server(pocld, port, cores[i + 1]));
    drivers += " remote";
    setenv(fmt::format("POCL_REMOTE{}_PARAMETERS", i).c_str(),
           fmt::format("127.0.0.1:{}/0", port).c_str(), 1);
  }
  setenv("POCL_DEVICES", drivers.c_str(), 1);
  sched_setaffinity(0, sizeof(cpu_set_t), cores.data());
  for (std::size_t i = 0; i < count; ++i)
    std::thread(watch_server, std::ref(report), servers[i], i + 1).detach();
  return servers;
}

void await_server(std::size_t index) {
  while (ports_in_use(index) < ports_each)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}
