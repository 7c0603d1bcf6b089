// A kernel as the driver has built it, and as the rewriter has read it.
#pragma once

#include "launch.hpp"

namespace cltour::run {

struct Parameter {
  std::string name, declaration;
  std::string kind;  ///< "value", "buffer", "local", "image2d", "image3d", "sampler" or "other".
  Element element;   ///< Of its value, or of what it points to.
  bool may_write = false;

  bool is_image() const { return kind.starts_with("image"); }
};

struct Kernel {
  std::string name;
  cl::Kernel handle;
  std::vector<Parameter> parameters;
  nlohmann::json rewriting;  ///< The reply of cltour-instrument, with a twin that counts.

  std::string signature() const;
  /// The local size that its attribute asks for, or nothing.
  Size required_group(std::size_t dimensions) const;
};

/// If there is no name, the file must have just one kernel.
Kernel load_kernel(const cl::Context& context, const std::filesystem::path& file, std::string name,
                   const std::string& options);

}  // namespace cltour::run
