// Runs one job on the first device alone, then on all that the loader lists, and checks both.
// It starts no server: the lesson says how to make the devices of other machines appear.
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <thread>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

// A server can vanish, and OpenCL has no way to cancel a call that waits for it.
static void give_up_after_a_minute() {
  for (int second = 0; second < 60; ++second) std::this_thread::sleep_for(std::chrono::seconds(1));
  std::cerr << "error: the job has taken a minute. Has a server stopped answering?\n";
  std::_Exit(3);  // An ordinary exit could wait for that server too.
}

int main() try {
  std::thread(give_up_after_a_minute).detach();
#ifdef SIGPIPE  // Where there is this signal, a write to a dead server would end us without a word.
  std::signal(SIGPIPE, SIG_IGN);
#endif

  constexpr std::size_t length = 1 << 16, chunk_length = 1 << 12;
  const std::vector<cl::Device> devices = useful_devices(cltour::select_device());
  std::vector<Worker> workers;
  for (const cl::Device& device : devices) {
    workers.push_back(
        make_worker(cltour::device_name(device), device, KERNEL_DIR "/scramble.cl", chunk_length));
    std::cout << "Device: " << workers.back().name << '\n';
  }

  std::vector<cl_uint> input(length), output(length);
  std::iota(input.begin(), input.end(), 1);
  const cl_uint steps = cltour::is_simulator(devices[0]) ? 1 : 1000;
  const Job job{.input = input, .output = output, .steps = steps, .chunk_length = chunk_length};
  share(workers, job);  // The first run is slow.

  bool right = true;
  for (const std::span<Worker> team : {std::span(workers).first(1), std::span(workers)}) {
    output.assign(length, 0);
    const Run run = share(team, job);
    std::cout << team.size() << " device(s): " << run.ms << " ms. Chunks of each:";
    for (const std::vector<Trip>& trips : run.trips) std::cout << ' ' << trips.size();
    std::cout << '\n';
    right = right && first_wrong_value(job) == length;
  }
  std::cout << (right ? "Verified: both results match" : "WRONG: a result differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
