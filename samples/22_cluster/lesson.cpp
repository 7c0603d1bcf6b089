// Lesson 22: any number of devices share one job, whichever machines they are in.
#include "lesson.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// This device, then all the others. A remote one is listed like any other, and the calls below are
// the same for it. Oclgrind, a simulator, is too slow to be of use.
std::vector<cl::Device> useful_devices(const cl::Device& first) {
  std::vector<cl::Device> devices = {first};
  for (const cl::Device& other : cltour::all_devices()) {
    if (other() != first() && !cltour::is_simulator(other)) devices.push_back(other);
  }
  return devices;
}

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Worker { std::string name; cl::CommandQueue queue; cl::Kernel kernel;
//     cl::Buffer buffer; };

// Each device has a context of its own. Then they may be of any platforms, and no buffer ever
// travels from one machine to another unless we send it.
Worker make_worker(const std::string& name, const cl::Device& device,
                   const std::filesystem::path& kernel_file, std::size_t chunk_length) {
  const cl::Context context(device);
  return {.name = name,
          .queue = cl::CommandQueue(context, device),
          .kernel = cltour::make_kernel(cltour::build_program(context, kernel_file), "scramble"),
          .buffer = cl::Buffer(context, CL_MEM_READ_WRITE, chunk_length * sizeof(cl_uint))};
}

// struct Job { std::span<const cl_uint> input; std::span<cl_uint> output; cl_uint steps;
//     std::size_t chunk_length; };

// Each wait costs a round trip over the network, so of the three commands only the last blocks.
// The kernel is lesson 18's busywork, with the same two constants.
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

// struct Trip { double left, returned; };
// struct Run { std::vector<std::vector<Trip>> trips; double ms; };

// Each worker has a host thread, which starts with a chunk of its own, and then takes the next that
// nobody has. A fast device comes back more often, so nobody needs to know its speed or its link's.
// `send` is send_chunk, unless the caller wraps that to keep watch on it.
Run share(std::span<Worker> workers, const Job& job,
          const std::function<void(Worker&, const Job&, std::size_t)>& send) {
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
      send(workers[me], job, chunk * job.chunk_length);
      trips.push_back({left, ms()});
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
  for (auto& thread : threads) run.trips.push_back(thread.get());  // Its exception comes out here.
  run.ms = ms();
  return run;
}
