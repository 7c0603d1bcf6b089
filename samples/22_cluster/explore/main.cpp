#include <unistd.h>

#include <csignal>
#include <numeric>

#include "cluster.hpp"
#include "private_network.hpp"
#include "servers.hpp"
#include "support/os/process.hpp"
#include "support/support.hpp"
#include "watchdog.hpp"

using namespace cltour;

namespace {

// Each job has this many times less data than the one before, and as many times more steps.
constexpr std::size_t job_ratio = 16, job_count = 3;
constexpr std::size_t usual_servers = 2, usual_link = 1000, usual_length = 1 << 22;

struct Options : CommonOptions {
  std::string devices, pocld, mistake;
  bool local = false, exposed = false;
  std::size_t servers = 0, link = 0, mib = 0;
  std::size_t work = 8, chunks = 16, repeats = 3, timeout = 30;

  bool insists_on_servers() const {
    return servers > 0 || link > 0 || exposed || !pocld.empty() || !mistake.empty();
  }
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-cluster", "Shares one job among many devices, remote ones included.",
      {"cltour-cluster --pocld ~/pocl-remote/bin/pocld --servers 3 --link 100",
       "cltour-cluster --devices gpu,cpu", "cltour-cluster --mistake frozen-server --timeout 5"});
  command_line.common(options, Draws::timeline);
  command_line.text("--devices", "A,B,...", options.devices,
                    "Only these, each as --device takes it");
  command_line.flag("--local", options.local, "Start no server");
  command_line.count("--servers", options.servers, "Servers to start (default 2)", 16);
  command_line.input("--pocld", options.pocld, "PoCL's server, if it is not on the PATH");
  command_line.count("--link", options.link, "Their network's Mbit/s (default 1000)", 100'000);
  command_line.flag("--exposed", options.exposed,
                    "Start them on this machine's network, where others can reach them");
  command_line.count("--size", options.mib, "MiB in the largest job (default 16, if fast enough)",
                     4096);
  command_line.count("--work", options.work, "Steps for each of its values", 100'000);
  command_line.count("--chunks", options.chunks, "Chunks in a job", 4096);
  command_line.count("--repeat", options.repeats, "Timed runs of each job", 10000);
  command_line.count("--timeout", options.timeout, "Seconds to wait for an answer", 86400);
  command_line.choice("--mistake", options.mistake, {"dead-server", "frozen-server"},
                      "Lose a server in mid-job");
  command_line.parse(argc, argv);
  const bool chooses_devices = options.local || !(options.device + options.devices).empty();
  if (chooses_devices && options.insists_on_servers()) {
    throw bad_input(
        "--local, --device and --devices start no server, so they do not go with --servers, "
        "--pocld, --link, --exposed or --mistake");
  }
  options.local = chooses_devices;
  const std::size_t host_mib = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
  if (2 * options.mib > host_mib)
    throw bad_input("--size: the input and output need {} MiB, and this machine has {}",
                    2 * options.mib, host_mib);
  if (options.exposed && options.link > 0)
    throw bad_input("--link slows a private network, and --exposed has none");
  if (!options.pocld.empty() && find_program(options.pocld).empty())
    throw bad_input("--pocld: '{}' is not a program", options.pocld);
  return options;
}

// OpenCL has no way to ask this. PoCL 6.0 happens to mention its driver in the version's text.
bool is_remote(const cl::Device& device) {
  return contains(device.getInfo<CL_DEVICE_VERSION>(), "pocl-remote");
}

std::size_t remote_devices_asked_for() {
  const char* drivers = std::getenv("POCL_DEVICES");
  return drivers ? std::ranges::count(split(drivers, ' '), "remote") : 0;
}

// Why the servers cannot be started, or nothing.
std::string obstacle_to_servers(const std::filesystem::path& pocld, bool exposed) {
  if (pocld.empty()) {
    return "there is no remote driver: its server, pocld, is not on the PATH. Lesson 22 says how "
           "to install it";
  }
  if (exposed || can_have_private_network()) return {};
  return "this system allows no private network for the servers, which have no authentication. "
         "Lesson 22 says what --exposed would risk";
}

// Starts the servers, if that is wanted and can be done, and says so. It must come before OpenCL.
std::vector<pid_t> set_up_servers(Report& report, const Options& options) {
  const bool has_own = remote_devices_asked_for() > 0;
  if (options.local || (has_own && !options.insists_on_servers())) return {};

  const auto pocld = find_program(options.pocld.empty() ? "pocld" : options.pocld);
  protect_input("the server", pocld);
  const std::string obstacle = obstacle_to_servers(pocld, options.exposed);
  if (!obstacle.empty() && options.insists_on_servers())
    throw Error(Failure::unsupported, obstacle);
  if (!obstacle.empty()) {
    report.say_wrapped("Using the local devices only, because " + obstacle + ".");
    return {};
  }

  const std::size_t count = options.servers > 0 ? options.servers : usual_servers;
  if (options.exposed) {
    note(
        "pocld has no authentication, and one of its ports listens on every interface. Until this "
        "run ends, whoever can reach this machine may be able to run code as you");
  } else {
    enter_private_network();
    const std::size_t link = options.link > 0 ? options.link : usual_link;
    const bool limited = limit_private_network(link);
    if (!limited && options.link > 0)
      throw Error(Failure::unsupported, "--link needs tc, from iproute2, and the kernel's sch_tbf");
    if (limited) report.add({{"link_mbit", link}});
    note(
        "pocld has no authentication, so the servers get a private network that nobody else is on");
    report.say("Network: {}",
               limited ? fmt::format("private, slowed to {} Mbit/s", link)
                       : "private, and faster than a real one, since tc could not slow it");
  }
  report.say("Servers: {}, on this machine", count);
  return start_servers(report, pocld, count);
}

std::vector<cl::Device> choose_devices(const Options& options) {
  const std::size_t asked_for = remote_devices_asked_for();
  const std::size_t found = std::ranges::count_if(discover().devices, is_remote);
  if (found < asked_for) {
    throw Error(Failure::system,
                fmt::format("only {} of {} remote devices answered. Is each server running, with a "
                            "device, and is this PoCL 6.0 with its remote driver?",
                            found, asked_for));
  }
  if (options.devices.empty()) return useful_devices(select_device(options.device));
  std::vector<cl::Device> devices;
  for (const std::string_view name : split(options.devices, ',')) {
    if (trim(name).empty())
      throw bad_input("--devices: '{}' is not a list, such as 0,1,2 or gpu,cpu", options.devices);
    devices.push_back(select_device(name));
  }
  return devices;
}

Run share_watched(std::span<Worker> workers, const Job& job, Watchdog& watchdog) {
  return share(workers, job, [&](Worker& worker, const Job&, std::size_t first) {
    watchdog.wait_for(worker.name, [&] { send_chunk(worker, job, first); });
  });
}

// A job with its memory, whose every run starts from poison and is checked.
struct CheckedJob {
  std::vector<cl_uint> input, output;
  Job job;
  Verdict verdict;

  CheckedJob(std::size_t length, std::size_t steps, std::size_t chunks)
      : input(length),
        output(length),
        job{input, output, static_cast<cl_uint>(steps), divide_up(length, chunks)},
        verdict{true, "every value of every run matches the host's"} {
    std::iota(input.begin(), input.end(), 1);
  }

  Run run(std::span<Worker> workers, Watchdog& watchdog) {
    std::ranges::fill(output, poison_bits);
    Run done = share_watched(workers, job, watchdog);
    const std::size_t wrong = first_wrong_value(job);
    if (verdict.correct && wrong < input.size()) {
      verdict = {false, fmt::format("value {} of {} differs from the host's, with {} device(s)",
                                    wrong, input.size(), workers.size())};
    }
    return done;
  }
};

// The usual size, halved until the first device takes less than about a third of a second.
std::size_t length_to_suit(std::span<Worker> first, const Options& options, Watchdog& watchdog) {
  CheckedJob probe(divide_up(1 << 16, options.chunks), 1024, 1);
  const double ms = median_run(1, [&] { return probe.run(first, watchdog).ms; });
  const double step_ms = ms / static_cast<double>(probe.job.steps * probe.input.size());
  std::size_t length = usual_length;
  while (length > 1 << 16 && step_ms * static_cast<double>(length * options.work) > 300)
    length /= 2;
  return length;
}

// Runs the job again and again, and loses the last server a moment after the first run.
[[noreturn]] void lose_server(const Report& report, const Options& options, pid_t server,
                              std::span<Worker> workers, std::size_t length, Watchdog& watchdog) {
  CheckedJob job(length, options.work, options.chunks);
  if (divide_up(length, job.job.chunk_length) < workers.size())
    throw bad_input("--mistake needs enough --chunks for each device to get one");
  job.run(workers, watchdog);
  const bool freeze = options.mistake == "frozen-server";
  report.say("\nThe last server is {} in mid-job.", freeze ? "frozen, as if unplugged," : "killed");
  std::thread([=] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(server, freeze ? SIGSTOP : SIGKILL);
  }).detach();
  for (;;) share_watched(workers, job.job, watchdog);
}

int explore(int argc, char** argv, Report& report) try {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  report.add({{"link_mbit", nullptr}});
  const std::vector<pid_t> servers = set_up_servers(report, options);
  report.add({{"servers", servers.size()}});
  std::signal(SIGPIPE, SIG_IGN);  // Else a write to a dead server ends us without a word.
  Watchdog watchdog(options.timeout, [&report](const std::string& message) {
    abandon(report, {Failure::system, message + ". If it is only slow, raise --timeout"});
  });
  for (std::size_t i = 0; i < servers.size(); ++i)
    watchdog.wait_for(fmt::format("server {}", i + 1), [i] { await_server(i); });

  const std::vector<cl::Device> devices = choose_devices(options);
  const bool simulated = std::ranges::any_of(devices, is_simulator);
  std::size_t length = simulated ? 1024 : usual_length;
  if (options.mib > 0) length = (options.mib << 20) / sizeof(cl_uint);
  const std::size_t chunk_length = divide_up(length, options.chunks);
  for (const cl::Device& device : devices)
    check_buffers_fit({static_cast<double>(chunk_length * sizeof(cl_uint))}, device, "a chunk");
  std::vector<Worker> workers;
  for (const cl::Device& device : devices) {
    const std::string name =
        fmt::format("{} device {}", is_remote(device) ? "remote" : "local", workers.size());
    watchdog.wait_for(name, [&] {
      workers.push_back(make_worker(name, device, options.kernel("scramble.cl"), chunk_length));
    });
  }
  if (std::ranges::any_of(devices, is_remote))
    explain_crashes(report);  // A build sets other handlers.
  Json entries;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    report.say("{:>16}: {} ({})", workers[i].name, device_name(devices[i]),
               device_kind(devices[i]));
    entries.push_back({{"name", device_name(devices[i])}, {"remote", is_remote(devices[i])}});
  }
  report.add({{"devices", entries}});
  const std::span<Worker> first = std::span(workers).first(1);
  if (options.mib == 0 && !simulated) length = length_to_suit(first, options, watchdog);
  if (!options.mistake.empty())
    lose_server(report, options, servers.back(), workers, length, watchdog);

  std::vector<Comparison> comparisons;
  std::vector<Verdict> verdicts;
  for (std::size_t steps = options.work; comparisons.size() < job_count;
       length /= job_ratio, steps *= job_ratio) {
    const Progress progress(fmt::format("timing job {} of {}", comparisons.size() + 1, job_count));
    CheckedJob job(length, steps, options.chunks);
    const auto time = [&](std::span<Worker> taking_part) {
      const auto run_once = [&] { return job.run(taking_part, watchdog); };
      return median_run(options.repeats, run_once, &Run::ms);
    };
    const Run alone = time(first);
    comparisons.push_back({length, steps, alone, workers.size() > 1 ? time(workers) : alone});
    verdicts.push_back(job.verdict);
  }
  show_comparisons(report, comparisons, workers, options);
  return report.show_verdict(first_wrong(verdicts));
} catch (...) {
  abandon(report);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
