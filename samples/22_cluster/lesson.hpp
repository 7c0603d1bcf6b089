#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

struct Worker {
  std::string name;
  cl::CommandQueue queue;
  cl::Kernel kernel;
  cl::Buffer buffer;
};

/// Every value of `input` goes through `steps` steps of scramble.cl, in chunks of this length.
struct Job {
  std::span<const cl_uint> input;
  std::span<cl_uint> output;
  cl_uint steps = 0;
  std::size_t chunk_length = 0;
};

/// One chunk's way to a device and back, in milliseconds from the start of the job.
struct Trip {
  double left = 0, returned = 0;
};

struct Run {
  std::vector<std::vector<Trip>> trips;  ///< For each worker.
  double ms = 0;
};

constexpr cl_uint factor = 1664525, increment = 1013904223;

std::vector<cl::Device> useful_devices(const cl::Device& first);
Worker make_worker(const std::string& name, const cl::Device& device,
                   const std::filesystem::path& kernel_file, std::size_t chunk_length);
void send_chunk(Worker& worker, const Job& job, std::size_t first);
Run share(std::span<Worker> workers, const Job& job,
          const std::function<void(Worker&, const Job&, std::size_t)>& send = send_chunk);

/// The index of the first wrong value, or the job's length. All the steps together are one multiply
/// and one add, so the host need not take them for each value.
inline std::size_t first_wrong_value(const Job& job) {
  cl_uint scale = 1, shift = 0;
  for (cl_uint step = 0; step < job.steps; ++step) {
    shift = shift * factor + increment;
    scale *= factor;
  }
  const cl_uint *input = job.input.data(), *output = job.output.data();
  const std::size_t length = job.input.size();
  for (std::size_t i = 0; i < length; ++i) {
    if (output[i] != input[i] * scale + shift) return i;
  }
  return length;
}
