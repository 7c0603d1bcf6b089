#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "gemm/choice.hpp"
#include "support/device_pair.hpp"
#include "support/pinned.hpp"
#include "support/product_check.hpp"
#include "support/sample.hpp"

struct Options : cltour::PairOptions {
  cltour::OperandOptions operands;
  std::optional<double> share;
  std::size_t repeats = 5;
};

struct Rows {
  std::size_t first = 0, count = 0;
};

/// Rows that one device has computed, and when, on the host's clock.
struct Batch {
  Rows rows;
  double started = 0, ended = 0;
};

/// One device, with its best kernel and buffers of its own.
struct Worker {
  Worker(const cl::Context& context, const cl::Device& device, const cltour::Operands& operands,
         const Options& options);

  cl::CommandQueue queue;
  cltour::gemm::Choice choice;
  cltour::gemm::Multiplier multiplier;
  cltour::gemm::Buffers buffers;
};

/// The three matrices in pinned memory. From pageable memory, a GPU's transfers are copies by the
/// host, which would compete for the cores that the other device computes on.
struct HostMatrices {
  HostMatrices(const std::array<Worker, 2>& workers, const cltour::Operands& operands);

  std::size_t k, n;
  cltour::Pinned<float> a, b, c;
};

/// Gives device 0 or 1 its next rows, or none when it is to stop. Two threads call it.
using Dealer = std::function<Rows(std::size_t device)>;

/// A batch takes about fixed_ms + rows * row_ms on a device.
struct Cost {
  double fixed_ms = 0, row_ms = 0;
};

/// One batch each, of these sizes.
Dealer fixed_split(std::size_t first_rows, std::size_t second_rows);
/// Each device takes more rows as it finishes, so that both end together.
Dealer balanced_split(std::size_t rows, const std::array<Cost, 2>& costs);

struct Trial {
  double ms = 0;
  std::array<std::vector<Batch>, 2> batches;  ///< Of the run whose time is the median.
  cltour::Verdict verdict;
};

struct Trials {
  std::array<Trial, 2> alone;
  Trial even, balanced;
};

Options parse_options(int argc, char** argv);
cltour::Operands load_operands(const Options& options, const cltour::DevicePair& pair);
int report(const cltour::DevicePair& pair, const std::array<Worker, 2>& workers,
           const cltour::Operands& operands, const Trials& trials, const Options& options);
