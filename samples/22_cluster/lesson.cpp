// Lesson 22: any number of devices share one job, whichever machines they are in.
#include "lesson.hpp"

#include <algorithm>
#include <chrono>
#include <future>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// OpenCL has no way to ask this. PoCL 6.0 happens to mention its driver in the version's text.
// We use it for a label and nothing else: the calls below are the same for every device.
bool is_remote(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_VERSION>().find("pocl-remote") != std::string::npos;
}

// This device, then all the others. Oclgrind, a simulator, is too slow to be of use.
std::vector<cl::Device> useful_devices(const cl::Device& first) {
  std::vector<cl::Device> devices = {first};
  for (const cl::Device& other : cltour::all_devices()) {
    if (other() != first() && !cltour::is_simulator(other)) devices.push_back(other);
  }
  return devices;
}

// Each device has a context of its own. Then they may be of any platforms, and no buffer ever
// travels from one machine to another unless we send it.
std::vector<Worker> make_workers(const std::vector<cl::Device>& devices,
                                 const std::filesystem::path& kernel_file, std::size_t chunk_length,
                                 Watchdog& watchdog) {
  std::vector<Worker> workers;
  for (const cl::Device& device : devices) {
    const std::string name =
        (is_remote(device) ? "remote device " : "local device ") + std::to_string(workers.size());
    watchdog.waiting_for(name);
    const cl::Context context(device);
    const cl::Program program = cltour::build_program(context, kernel_file);
    workers.push_back(
        {.name = name,
         .queue = cl::CommandQueue(context, device),
         .kernel = cltour::make_kernel(program, "scramble"),
         .buffer = cl::Buffer(context, CL_MEM_READ_WRITE, chunk_length * sizeof(cl_uint))});
  }
  return workers;
}

namespace {

// Each wait costs a round trip over the network, so of the three commands only the last blocks.
void send_chunk(Worker& worker, const Job& job, std::size_t first) {
  const std::size_t count = std::min(job.chunk_length, job.input.size() - first);
  const std::size_t bytes = count * sizeof(cl_uint);
  cltour::set_args(worker.kernel, worker.buffer, static_cast<cl_uint>(count), job.steps, factor,
                   increment);
  worker.queue.enqueueWriteBuffer(worker.buffer, CL_FALSE, 0, bytes, &job.input[first]);
  worker.queue.enqueueNDRangeKernel(worker.kernel, cl::NullRange, (count + 63) / 64 * 64);
  cl::Event read;
  worker.queue.enqueueReadBuffer(worker.buffer, CL_TRUE, 0, bytes, &job.output[first], nullptr,
                                 &read);
  // A command can also end by failing. Its status is then an error code.
  const cl_int status = read.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) throw cl::Error(status, "clEnqueueReadBuffer");
}

}  // namespace

// Each worker has a host thread, which starts with a chunk of its own, and then takes the next that
// nobody has. A fast device comes back more often, so nobody needs to know its speed or its link's.
Run share(std::span<Worker> workers, const Job& job, Watchdog& watchdog) {
  const auto ms = [start = std::chrono::steady_clock::now()] {
    const auto passed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::milli>(passed).count();
  };
  std::atomic<std::size_t> next_chunk = workers.size();
  const auto work = [&](std::size_t me) {
    std::vector<Trip> trips;
    for (std::size_t chunk = me; chunk * job.chunk_length < job.input.size();
         chunk = next_chunk++) {
      const double left = ms();
      send_chunk(workers[me], job, chunk * job.chunk_length);
      trips.push_back({left, ms()});
      watchdog.feed();
    }
    return trips;
  };

  std::vector<std::future<std::vector<Trip>>> threads;
  for (std::size_t i = 0; i < workers.size(); ++i) {
    // As in lesson 21, Oclgrind cannot take calls from two threads at once.
    const bool simulated = cltour::is_simulator(workers[i].queue.getInfo<CL_QUEUE_DEVICE>());
    threads.push_back(std::async(simulated ? std::launch::deferred : std::launch::async, work, i));
  }
  Run run;
  for (std::size_t i = 0; i < workers.size(); ++i) {
    watchdog.waiting_for(workers[i].name);
    run.trips.push_back(threads[i].get());  // An exception of that thread comes out here.
  }
  run.ms = ms();
  watchdog.waiting_for("the driver");
  return run;
}

// When a server dies, a call that waits for it may never return. OpenCL has no time limits, and no
// way to cancel a call. So a thread that makes no OpenCL call keeps watch. It counts ticks, and not
// the clock's time, so that a program that was suspended for a while is not taken for stuck.
Watchdog::Watchdog(std::size_t seconds, const std::function<void(const std::string&)>& give_up) {
  thread_ = std::thread([this, seconds, give_up] {
    while (!stopped_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (++quiet_ticks_ <= 20 * seconds) continue;
      const std::scoped_lock lock(mutex_);
      give_up(whom_ + " has not answered for " + std::to_string(seconds) + " s");
    }
  });
}

Watchdog::~Watchdog() {
  stopped_ = true;
  thread_.join();
}

void Watchdog::waiting_for(const std::string& whom) {
  const std::scoped_lock lock(mutex_);
  whom_ = whom;
  feed();
}
