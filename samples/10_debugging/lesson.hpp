#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <string>
#include <vector>

using Floats = std::vector<float>;
struct Job;

struct Mistake {
  std::string name;
  void (*run)(Job&);
  cl_uint rows, cols;
  float factor;  ///< The right output is the input times this.
};

struct Result {
  Floats output, expected;
  double measured_ms = 0, true_ms = 0;  ///< Of the mistake that is about time.
};

std::vector<Mistake> all_mistakes();
Result run_mistake(const Mistake& mistake, bool fixed, const cl::Device& device,
                   const std::filesystem::path& kernel_file);
