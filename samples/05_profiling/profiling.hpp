#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"
#include "support/timeline.hpp"

/// The terms of the polynomial that the kernel evaluates for each element.
constexpr int few_terms = 2;
constexpr int many_terms = 64;

/// The same arithmetic as kernels/polynomial.cl, for either number of terms.
void plain_loop(int terms, const float* x, float* y, std::size_t n);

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

struct Duel {
  int terms = 0;
  std::size_t n = 0;
  double loop_ms = 0;
  double opencl_ms = 0;  ///< On the host's clock: the next two, and the cost of the calls.
  double transfers_ms = 0;
  double kernel_ms = 0;
  cltour::Verdict verdict;
};

struct Measurements {
  double set_up_ms = 0;
  std::vector<Duel> duels;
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

inline cl::Kernel build_polynomial(const cl::Context& context, int terms, const Options& options) {
  const std::string define = fmt::format("-D TERMS={}", terms);
  return cltour::make_kernel(
      cltour::build_program(context, options.kernel("polynomial.cl"), define), "polynomial");
}

std::vector<Duel> duel_with_loop(const cl::CommandQueue& queue, const Options& options);

int report(const cl::Device& device, const Measurements& measured, const Options& options);
