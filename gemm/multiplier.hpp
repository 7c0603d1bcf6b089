// One step's kernels, built and ready to multiply matrices that are already on the device.
#pragma once

#include <CL/opencl.hpp>

#include <vector>

#include "gemm/steps.hpp"
#include "support/operand_options.hpp"

namespace cltour::gemm {

struct Choice {
  const Step* step = nullptr;
  Parameters parameters;
};

struct Buffers {
  cl::Buffer a, b, c;
};

class Multiplier {
 public:
  /// The queue must be in order. Throws an Error if the kernels do not build or do not fit.
  Multiplier(const cl::CommandQueue& queue, const Choice& choice, const CommonOptions& options);

  /// Enqueues C = A B. Returns the events of its first command and its last.
  std::array<cl::Event, 2> enqueue(const Buffers& buffers, const Shape& shape);

  /// The memory taken by packed copies.
  std::size_t scratch_bytes() const;

  /// Packed copies stay below the size of the three matrices, or below this if that is more.
  std::size_t scratch_allowance = 64 << 20;

 private:
  /// The twin of the struct in kernels/gemm/block.h.
  struct Block {
    cl_uint start, stride, rows, cols;
  };

  Shape block_shape(const Shape& shape) const;
  void reserve(cl::Buffer& scratch, std::size_t floats) const;
  void multiply_block(const Buffers& buffers, const Block& a, const Block& b, const Block& c,
                      bool adding);
  void launch_over_c(std::size_t rows, std::size_t cols);
  void launch(const cl::Kernel& kernel, const Grid& grid, std::size_t across, std::size_t down);

  cl::CommandQueue queue_;
  Layout layout_;
  cl::Kernel multiply_, pack_a_, pack_b_;
  cl::Buffer panels_a_, panels_b_;
  std::array<cl::Event, 2> events_;
};

}  // namespace cltour::gemm
