#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

struct Run {
  std::vector<Chunk> chunks;  ///< With the events of the latest run.
  double ms = 0;
  cltour::Verdict verdict;
};

/// Times three ways to move as many bytes as `pinned` has.
void show_rates(cltour::Report& report, const cl::CommandQueue& queue, const Pinned& pinned);

void show_gain(cltour::Report& report, const cl::Device& device, std::size_t work, const Run& whole,
               const Run& pipelined, const cltour::CommonOptions& options);
