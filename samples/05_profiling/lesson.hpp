#pragma once

#include <CL/opencl.hpp>

#include <vector>

/// A command's four timestamps, in milliseconds.
struct Timestamps {
  double queued, submitted, started, ended;
};

struct Job {
  cl::Kernel kernel;
  cl::Buffer device_x, device_y;
  std::vector<float> x, y;
};

/// A command, and the call that enqueued it on the host's clock.
struct Command {
  cl::Event event;
  double call_started = 0, call_returned = 0;
};

struct RoundTrip {
  Command write, kernel, read;
  double finished = 0;
};

cl::CommandQueue make_profiling_queue(const cl::Context& context, const cl::Device& device);
Timestamps timestamps_of(const cl::Event& event, const cl::Event& first);
Job make_job(const cl::Context& context, const cl::Program& program, const std::vector<float>& x);
Timestamps time_launch(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                       const cl::NDRange& global, const cl::NDRange& local);
RoundTrip round_trip(const cl::CommandQueue& queue, Job& job);
