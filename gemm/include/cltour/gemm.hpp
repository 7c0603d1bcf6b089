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
  /// Tile sizes by their name. The kernel gets each as a macro.
  using Parameters = std::map<std::string, std::size_t>;
  /// Parameters by the name of their kernel, as a tuning file has them.
  using Tuning = std::map<std::string, Parameters>;
  /// Which of NVIDIA's own instructions to use, where the device has them.
  enum class Instructions { all, without_wgmma, portable };

  struct Choice {
    std::string kernel;  ///< Such as "direct".
    Parameters parameters;
    bool is_tunable = false;  ///< Whether a Tuning would change them.
  };

  /// The kernels are compiled in. To try changes to them, name a copy of kernels/gemm.
  Gemm(const cl::Context& context, const cl::Device& device,
       const std::filesystem::path& kernel_folder = {}, const Tuning& tuning = {},
       Instructions instructions = Instructions::all);

  /// Enqueues C = alpha A B + beta C after the events of `wait_list`, and returns the event of its
  /// end. Throws an Error, and enqueues nothing, if the shapes do not match, a view overruns its
  /// buffer, or C shares an element with A or B.
  cl::Event operator()(const cl::CommandQueue& queue, const MatrixView& a, const MatrixView& b,
                       const MatrixView& c, float alpha = 1, float beta = 0,
                       const std::vector<cl::Event>& wait_list = {}) const;

  /// The kernel that multiplies these, or only its name. Both build that kernel.
  Choice choice_for(const MatrixView& a, const MatrixView& b, const MatrixView& c) const;
  std::string kernel_for(const MatrixView& a, const MatrixView& b, const MatrixView& c) const;

  /// The parameters that a Tuning may give a kernel, with the default first. There are none for a
  /// kernel that is not tuned, and a Tuning's entry for such a one is ignored.
  static std::vector<Parameters> candidates(const std::string& kernel, const cl::Device& device);

 private:
  std::shared_ptr<gemm::Multiplier> multiplier_;
};

}  // namespace cltour
