#pragma once

#include "lesson.hpp"
#include "plain_loop.hpp"
#include "support/support.hpp"

using Launches = std::vector<std::pair<std::string, Timestamps>>;

/// The plain loop against OpenCL.
struct Comparison {
  int terms = 0;
  std::size_t n = 0;
  double loop_ms = 0;
  RoundTrip opencl;
};

struct Measurements {
  double set_up_ms = 0;
  RoundTrip trip;
  Launches repeats, local_sizes;
  std::vector<Comparison> comparisons;
  std::vector<std::string> errors;
  std::vector<cltour::Verdict> verdicts;
};

inline double total_ms(const RoundTrip& trip) {
  return trip.finished - trip.write.call_started;
}

int show_measurements(cltour::Report& report, const cl::Device& device,
                      const Measurements& measured, const cltour::CommonOptions& options);

int run_draft(cltour::Report& report, const std::string& draft, const cl::Device& device,
              const cltour::CommonOptions& options);
