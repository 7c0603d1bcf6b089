#pragma once

#include <string>
#include <vector>

#include "support/pinned.hpp"
#include "support/sample.hpp"
#include "support/timeline.hpp"

struct Options : cltour::CommonOptions {
  std::size_t mib = 0;
  std::size_t chunks = 32;
  std::size_t work = 0;
};

struct Queues {
  cl::CommandQueue upload, compute, download;
};

struct Job {
  Job(const cl::CommandQueue& queue, const cl::Program& program, std::size_t count);

  /// Sets the kernel's arguments for one chunk.
  const cl::Kernel& kernel_for(const cl::Buffer& buffer, std::size_t count);
  void poison_output();
  cltour::Verdict verify() const;

  cltour::Pinned<cl_uint> input, output;
  std::size_t work = 1;

 private:
  cl::Kernel kernel_;
};

struct Chunk {
  std::size_t first = 0, count = 0;
  cl::Buffer buffer;
  cl::Event uploaded, computed, downloaded;  ///< Of the latest run.
};

struct Run {
  std::vector<Chunk> chunks;
  double ms = 0;
  cltour::Verdict verdict;
};

struct Rate {
  std::string memory;
  double upload_gb_s = 0, download_gb_s = 0;
};

Options parse_options(int argc, char** argv);
/// Throws an Error if the job does not fit on the device.
std::size_t element_count(const Options& options, const cl::Device& device);
std::vector<Rate> measure_rates(const cl::CommandQueue& queue, Job& job);
int report(const cl::Device& device, const std::vector<Rate>& rates, const Job& job,
           const Run& whole, const Run& pipelined, const Options& options);
