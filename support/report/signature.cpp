#include "support/report/signature.hpp"

#include <fmt/format.h>

#include "support/report/text.hpp"

namespace cltour {

std::vector<Parameter> parameters_of(const cl::Kernel& kernel) {
  std::vector<Parameter> parameters(kernel.getInfo<CL_KERNEL_NUM_ARGS>());
  for (cl_uint i = 0; i < parameters.size(); ++i) {
    Parameter& parameter = parameters[i];
    const cl_uint space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i);
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) parameter.space = "global";
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameter.space = "local";
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) parameter.space = "constant";
    parameter.is_const =
        kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(i) & CL_KERNEL_ARG_TYPE_CONST;
    parameter.type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i);
    parameter.name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i);
  }
  return parameters;
}

std::string format_parameter(const Parameter& parameter) {
  const bool says_const = parameter.is_const && parameter.space != "constant";
  return fmt::format("{}{}{}{} {}", parameter.space, parameter.space.empty() ? "" : " ",
                     says_const ? "const " : "", parameter.type, parameter.name);
}

std::string format_signature(const cl::Kernel& kernel) {
  std::vector<std::string> parts;
  try {
    for (const Parameter& one : parameters_of(kernel)) parts.push_back(format_parameter(one));
  } catch (const cl::Error& error) {
    if (error.err() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) throw;
    parts = {"..."};
  }
  return fmt::format("kernel void {}({})", kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                     join(parts, ", "));
}

}  // namespace cltour
