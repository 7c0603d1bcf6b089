// Buffers for packed copies and partial sums. They are slow to make, so they are used again, but
// only where that makes no product wait for one that it would not wait for anyway.
#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <vector>

namespace cltour::gemm {

struct Scratch {
  std::array<cl::Buffer, 3> buffers;  ///< For copies of A, copies of B, and partial sums.
  cl::CommandQueue queue;             ///< Where they were last used.
  cl::Event last_use;

  /// One of the buffers, made larger if it holds fewer floats than this.
  const cl::Buffer& at_least(std::size_t which, std::size_t floats, const cl::Context& context);
};

class ScratchPool {
 public:
  /// For a product on this queue that waits for `waits`, to which this adds what else it must.
  Scratch take(const cl::CommandQueue& queue, bool in_order, std::vector<cl::Event>& waits);
  void put_back(Scratch scratch);

 private:
  std::vector<Scratch> kept_;
};

}  // namespace cltour::gemm
