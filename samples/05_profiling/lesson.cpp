// Lesson 5: where the time goes. The device stamps each command four times.
#include "lesson.hpp"

#include <chrono>
#include <cmath>

#include "cltour/program.hpp"

// Without this flag, a queue records no timestamps.
cl::CommandQueue make_profiling_queue(const cl::Context& context, const cl::Device& device) {
  return cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
}

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Timestamps { double queued, submitted, started, ended; };

// The command of `event` must have finished. Its timestamps are nanoseconds on the device's clock,
// whose zero means nothing, so count from the moment that the `first` command was enqueued.
Timestamps timestamps_of(const cl::Event& event, const cl::Event& first) {
  const cl_ulong zero = first.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  const auto ms = [zero](cl_ulong ns) { return static_cast<double>(ns - zero) / 1e6; };
  return {
      .queued = ms(event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>()),
      .submitted = ms(event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>()),
      .started = ms(event.getProfilingInfo<CL_PROFILING_COMMAND_START>()),
      .ended = ms(event.getProfilingInfo<CL_PROFILING_COMMAND_END>()),
  };
}

// A command is queued by the host, submitted to the device by the driver, started, and ended.
Timestamps time_launch(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                       const cl::NDRange& global, const cl::NDRange& local) {
  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &launch);
  launch.wait();
  return timestamps_of(launch, launch);
}

// struct Job { cl::Kernel kernel; cl::Buffer device_x, device_y; std::vector<float> x, y; };

// A Job is a kernel with its buffers and their twins on the host. It is made once and run often,
// so that making it is never part of a timing.
Job make_job(const cl::Context& context, const cl::Program& program, const std::vector<float>& x) {
  std::vector<float> nan(x.size(), NAN);
  Job job{.x = x, .y = nan};

  // CL_MEM_COPY_HOST_PTR fills a buffer from the host's memory as it is made.
  const std::size_t bytes = x.size() * sizeof(float);
  job.device_x = cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, nan.data());
  job.device_y = cl::Buffer(context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, bytes, nan.data());

  // kernel void polynomial(global const float* x, global float* y)
  // Two helpers for calls that you know: cl::Kernel with a better error, and setArg for each value.
  job.kernel = cltour::make_kernel(program, "polynomial");
  cltour::set_args(job.kernel, job.device_x, job.device_y);
  return job;
}

static double host_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

// struct Command { cl::Event event; double call_started, call_returned; };
// struct RoundTrip { Command write, kernel, read; double finished; };

// A write, a kernel and a read. For each, the RoundTrip keeps its event, which has the device's
// timestamps, and the host's clock before and after the call.
RoundTrip round_trip(const cl::CommandQueue& queue, Job& job) {
  const std::size_t n = job.x.size();
  const std::size_t bytes = n * sizeof(float);
  cl::Event written, computed, read;

  // With CL_FALSE, a transfer does not wait either. The vectors are in use until it has finished.
  const double t0 = host_ms();
  queue.enqueueWriteBuffer(job.device_x, CL_FALSE, 0, bytes, job.x.data(), nullptr, &written);
  const double t1 = host_ms();
  // A plain number stands for a 1-D NDRange.
  queue.enqueueNDRangeKernel(job.kernel, cl::NullRange, n, cl::NullRange, nullptr, &computed);
  const double t2 = host_ms();
  queue.enqueueReadBuffer(job.device_y, CL_FALSE, 0, bytes, job.y.data(), nullptr, &read);
  const double t3 = host_ms();

  queue.finish();  // This waits for everything in the queue.
  const double finished = host_ms();
  return {{written, t0, t1}, {computed, t1, t2}, {read, t2, t3}, finished};
}
