#pragma once

#include <CL/opencl.hpp>

#include <span>
#include <vector>

/// One step of the kernel is value = value * factor + increment, which wraps around at 2^32.
constexpr cl_uint factor = 1664525, increment = 1013904223;

struct Queues {
  cl::CommandQueue upload, compute, download;
};

struct Pinned {
  cl::Buffer buffer;
  std::span<cl_uint> values;
};

struct Chunk {
  std::size_t first = 0, count = 0;
  cl::Buffer buffer;
  cl::Event uploaded, computed, downloaded;
};

Queues make_queues(const cl::Context& context, const cl::Device& device);
Pinned pin(const cl::Context& context, const cl::CommandQueue& queue, std::size_t count);
void unpin(const cl::CommandQueue& queue, const Pinned& pinned);
std::vector<Chunk> cut_into_chunks(const cl::Context& context, std::size_t count,
                                   std::size_t how_many);
void run_pipeline(const Queues& queues, cl::Kernel& kernel, cl_uint steps, const Pinned& input,
                  const Pinned& output, std::vector<Chunk>& chunks);
