// A kernel as the driver has built it, and as the rewriter has read it.
#pragma once

#include "launch.hpp"

namespace cltour::run {

struct Parameter {
  std::string name, declaration;
  Kind kind = Kind::other;
  Element element;  ///< Of its value, or of what it points to.
  bool may_write = false;
  std::size_t dimensions = 0;  ///< Of an image.
};

struct Kernel {
  std::string name;
  cl::Kernel handle;
  std::vector<Parameter> parameters;
  nlohmann::json rewriting;  ///< The reply of cltour-instrument, with a twin that counts.

  cl::Device device() const {
    return handle.getInfo<CL_KERNEL_CONTEXT>().getInfo<CL_CONTEXT_DEVICES>()[0];
  }
  /// What the rewriter knows of its parameters, and then of its local arrays.
  const nlohmann::json& variables() const {
    return rewriting.at("kernels").at(name).at("variables");
  }
  std::string signature() const;
  /// The local size that its attribute asks for, or nothing.
  Size required_group(std::size_t dimensions) const;
};

/// If there is no name, the file must have just one kernel.
Kernel load_kernel(const cl::Context& context, const std::filesystem::path& file, std::string name,
                   const std::string& options);

}  // namespace cltour::run
