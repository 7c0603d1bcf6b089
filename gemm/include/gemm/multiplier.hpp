// One step's kernels, built and ready to multiply matrices that are already on the device.
#pragma once

#include <CL/opencl.hpp>

#include <filesystem>

#include "gemm/steps.hpp"

namespace cltour::gemm {

/// A is m by k, and B is k by n.
struct Shape {
  std::size_t m = 0, k = 0, n = 0;
};

struct Buffers {
  cl::Buffer a, b, c;
};

/// Packed copies stay below the size of the three matrices, or below this if that is more.
constexpr std::size_t usual_allowance = 64 << 20;

/// The part of a product to pack at a time. It is empty unless padding makes the matrices so much
/// larger that they must be cut into blocks.
std::optional<Shape> block_for(const Packing& packing, const Shape& shape, const cl::Device& device,
                               std::size_t allowance = usual_allowance);

class Multiplier {
 public:
  /// The queue must be in order. Throws an Error if the kernels do not build or do not fit.
  Multiplier(const cl::CommandQueue& queue, const Variant& variant,
             const std::filesystem::path& kernel_folder);

  /// Enqueues C = A B. Returns the events of its commands, in order.
  std::vector<cl::Event> enqueue(const Buffers& buffers, const Shape& shape);

  std::size_t scratch_allowance = usual_allowance;

 private:
  /// The twin of the struct in kernels/gemm/block.h.
  struct Block {
    cl_uint start, stride, rows, cols;
  };

  void reserve(cl::Buffer& scratch, std::size_t floats) const;
  void multiply_block(const Buffers& buffers, const Block& a, const Block& b, const Block& c,
                      bool adding);
  void launch_over_c(std::size_t rows, std::size_t cols);
  void launch(const cl::Kernel& kernel, const Grid& grid, std::size_t across, std::size_t down);

  cl::CommandQueue queue_;
  Layout layout_;
  cl::Kernel multiply_, pack_a_, pack_b_;
  cl::Buffer panels_a_, panels_b_;
  std::vector<cl::Event> events_;
};

}  // namespace cltour::gemm
