#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

struct BuildResult {
  cl::Program program;
  bool succeeded = false;
  std::string log;
};

BuildResult build_with_log(const cl::Context& context, const cl::Device& device,
                           const std::string& source, const std::string& options);

std::vector<float> run_square(const cl::Context& context, const cl::Device& device,
                              const cl::Program& program, std::vector<float> in);
