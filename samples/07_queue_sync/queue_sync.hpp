#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"
#include "support/timeline.hpp"

using Events = std::vector<cl::Event>;

/// product = (a + b) * b, in five commands: two uploads, an add, a multiply and a read.
/// Every buffer starts poisoned, so a command that runs too early spoils the result.
struct Job {
  Job(const cl::Program& program, std::size_t length);

  /// Something useful for the host to do meanwhile: it works out the expected result.
  void work_on_host();

  std::size_t n, bytes;
  std::vector<float> host_a, host_b, result, expected;
  cl::Buffer a, b, sum, product;
  cl::Kernel add, multiply;  ///< Their arguments are set.

  Events uploads = Events(2);
  cl::Event added, multiplied, read;
  double work_started = 0, work_ended = 0;
};

/// The right ways to order the job. The first is in main.cpp, the rest in other_ways.cpp.
void with_barrier(const cl::CommandQueue& queue, Job& job);
void with_events(const cl::CommandQueue& queue, Job& job);
void with_marker(const cl::CommandQueue& queue, Job& job);
void with_host_wait(const cl::CommandQueue& queue, Job& job);
void with_finish(const cl::CommandQueue& queue, Job& job);
void with_in_order_queue(const cl::CommandQueue& queue, Job& job);

/// The barrier chain with one of its three links left out, in mistakes.cpp.
void without_upload_wait(const cl::CommandQueue& queue, Job& job);
void without_kernel_event(const cl::CommandQueue& queue, Job& job);
void without_barrier(const cl::CommandQueue& queue, Job& job);

struct Way {
  std::string name;
  void (*run)(const cl::CommandQueue&, Job&) = nullptr;
  std::string description;
  bool is_mistake = false;
};

struct Options : cltour::CommonOptions {
  std::vector<Way> ways;
  std::size_t size = 0;
};

struct Outcome {
  Way way;
  cl::CommandQueue queue;  ///< Kept for its events, which Oclgrind does not do by itself.
  Job job;
  double started = 0, ended = 0;  ///< On the host's clock.
};

Options parse_options(int argc, char** argv);

/// The size of the job. Throws an Error if the device cannot run it.
std::size_t size_for(const Options& options, const cl::Device& device);

int report(const cl::Device& device, const std::vector<Outcome>& outcomes, const Options& options);
