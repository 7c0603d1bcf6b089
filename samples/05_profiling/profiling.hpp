#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"
#include "support/timeline.hpp"

/// The terms of the polynomial that the kernel evaluates for each element.
constexpr int terms = 32;

/// The same arithmetic as kernels/polynomial.cl, in a plain loop.
template <int Terms>
void polynomial_on_host(const std::vector<float>& x, std::vector<float>& y) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    const float half_x = 0.5F * x[i];
    float sum = 1;
#pragma GCC unroll 64
    for (int term = 1; term < Terms; ++term) sum = sum * half_x + 1;
    y[i] = sum;
  }
}

/// Each term halves the error of the one before, so it stays within a few roundings.
constexpr double polynomial_roundings = 16;

struct Options : cltour::CommonOptions {
  std::size_t size = 0;
};

struct Command {
  std::string name;
  cl::Event event;
  double call_started = 0;  ///< On the host's clock.
  double call_returned = 0;
};

struct Launch {
  std::string name;
  double waited_ms = 0;  ///< From QUEUED to START.
  double ran_ms = 0;     ///< From START to END.
};

struct Measurements {
  std::vector<Command> commands;
  double finished = 0;  ///< When clFinish returned, on the host's clock.
  std::vector<Launch> repeats;
  std::vector<Launch> local_sizes;
  std::vector<std::string> errors;
  std::vector<cltour::Verdict> verdicts;
};

Options parse_options(int argc, char** argv);

/// The user's --size, or else one that suits the device.
std::size_t size_for(const Options& options, const cl::Device& device);

/// What the runtime says when asked for timestamps that do not exist.
std::vector<std::string> provoke_errors(const cl::CommandQueue& queue);

int report(const cl::Device& device, const Measurements& measured, const Options& options);
