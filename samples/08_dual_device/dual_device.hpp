#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/device_pair.hpp"
#include "support/sample.hpp"
#include "support/timeline.hpp"

using Events = std::vector<cl::Event>;

struct Options : cltour::PairOptions {
  std::string sync = "marker";
  std::size_t size = 4096;
};

/// The first device computes sum = a + b, and the second result = sum * sum.
/// Every buffer but b starts poisoned, so a command that runs too early spoils the result.
struct Job {
  Job(const cltour::DevicePair& pair, const std::array<cl::Program, 2>& programs,
      std::size_t length);

  std::size_t n, bytes;
  std::vector<float> host_a, host_b, host_sum, result;
  cl::Buffer a, b, sum;  ///< In the first device's context.
  cl::Buffer sum_seen;   ///< In the second's: the same buffer as sum, if the context is the same.
  cl::Buffer product;
  cl::Kernel add, multiply;  ///< Their arguments are set.

  cl::Event written, added, fetched, passed_on, multiplied, read;
};

/// A user event in `context` that completes when `event`, of another context, does.
cl::UserEvent bridge(cl::Event event, const cl::Context& context);

Options parse_options(int argc, char** argv);
int report(const cltour::DevicePair& pair, const Job& job, const Options& options);
