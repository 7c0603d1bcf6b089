// A fast single-precision matrix multiply, for matrices that are already on the device.
#pragma once

#include <CL/opencl.hpp>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cltour {

namespace gemm {
class Multiplier;
}

/// A row-major matrix of floats in a buffer. `rows` and `cols` are as it is stored.
struct MatrixView {
  cl::Buffer buffer;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t stride = 0;   ///< Floats from one row to the next. 0 means `cols`.
  std::size_t offset = 0;   ///< Floats before the first element.
  bool transposed = false;  ///< Use it as its transpose.
};

/// Chooses a kernel for each shape, builds it on first use, and keeps it. Several threads and
/// queues may share one Gemm, and so do its copies.
class Gemm {
 public:
  /// Tile sizes by their name, for each kernel by its name, as a tuning file has them.
  using Tuning = std::map<std::string, std::map<std::string, std::size_t>>;

  /// The kernels are compiled in. To try changes to them, name a copy of kernels/gemm.
  Gemm(const cl::Context& context, const cl::Device& device,
       const std::filesystem::path& kernel_folder = {}, const Tuning& tuning = {});

  /// Enqueues C = alpha A B + beta C after the events of `wait_list`, and returns the event of its
  /// end. Throws an Error, and enqueues nothing, if the shapes do not match, a view overruns its
  /// buffer, or C shares an element with A or B.
  cl::Event operator()(const cl::CommandQueue& queue, const MatrixView& a, const MatrixView& b,
                       const MatrixView& c, float alpha = 1, float beta = 0,
                       const std::vector<cl::Event>& wait_list = {}) const;

  /// The name of the kernel that multiplies these, such as "direct". It builds that kernel.
  std::string kernel_for(const MatrixView& a, const MatrixView& b, const MatrixView& c) const;

 private:
  std::shared_ptr<gemm::Multiplier> multiplier_;
};

}  // namespace cltour
