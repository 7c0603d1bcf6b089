#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

/// How many numbers an item takes in the kernels that work in groups. A multiple of 4.
constexpr std::size_t per_item = 64;
constexpr std::size_t bins = 256;

struct Numbers {
  cl::Buffer buffer;
  std::size_t count = 0;
};

/// A kernel that is ready to run, and the counters to which it adds.
struct Tally {
  cl::Kernel kernel;
  std::size_t global = 0, local = 0;
  cl::Buffer counters;
};

cl::Program build_with_newest_language(const cl::Context& context, const std::string& file);
bool has_kernel(const cl::Program& program, const std::string& name);

Tally prepare(const cl::Program& program, const std::string& name, const Numbers& numbers,
              std::size_t numbers_an_item, std::size_t counters);
void enqueue(const cl::CommandQueue& queue, const Tally& tally);
std::vector<cl_uint> read_counters(const cl::CommandQueue& queue, const Tally& tally);
