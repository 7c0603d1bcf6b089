// A kernel's parameters, as the runtime reports them.
#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

namespace cltour {

/// The build option without which a runtime need not keep any of this.
constexpr const char* keep_signatures = "-cl-kernel-arg-info";

struct Parameter {
  std::string space;  ///< "global", "local" or "constant"; empty for a value.
  bool is_const = false;
  std::string type;  ///< "float*", "uint"
  std::string name;
};

std::vector<Parameter> parameters_of(const cl::Kernel& kernel);

/// "global const float* a"
std::string format_parameter(const Parameter& parameter);

/// "kernel void name(global const float* a, uint n)"
std::string format_signature(const cl::Kernel& kernel);

}  // namespace cltour
