#pragma once

#include "support/roofs/roofs.hpp"

/// A launch's time, and the verdict on its result.
struct Measurement {
  cltour::Work work;
  cltour::Verdict verdict;
};

/// In each of these, the first measurement is the right way.
std::vector<Measurement> measure_occupancy(const cl::CommandQueue& queue,
                                           const cl::Program& program, std::size_t floats);
std::vector<Measurement> measure_divergence(const cl::CommandQueue& queue,
                                            const cl::Program& program, std::size_t floats);
