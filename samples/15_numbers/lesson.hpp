#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <string>
#include <vector>

/// How many numbers an item of the sum adds by itself. A multiple of 4.
constexpr std::size_t per_item = 64;

struct Summer {
  cl::Kernel kernel;
  std::size_t group = 0;
  std::array<cl::Buffer, 2> sums;
};

/// For up to `most` numbers, in groups of up to `group` items.
Summer make_summer(const cl::CommandQueue& queue, const std::string& file, std::size_t most,
                   std::size_t group);
/// Returns the buffer whose first float will be the sum.
cl::Buffer enqueue_sum(const cl::CommandQueue& queue, Summer& summer, cl::Buffer numbers,
                       std::size_t count);
float sum(const cl::CommandQueue& queue, Summer& summer, const cl::Buffer& numbers,
          std::size_t count);
/// How far that can be from the true sum, as a share of the sum of the numbers' absolute values.
double error_bound(const Summer& summer, std::size_t count);

cl::Program build_formulas(const cl::Context& context, const std::string& file, bool is_relaxed);
/// a * b + c as the compiler likes, fused, and not fused.
std::array<float, 3> multiply_add(const cl::CommandQueue& queue, const cl::Program& formulas,
                                  float a, float b, float c);
std::vector<float> evaluate(const cl::CommandQueue& queue, cl::Kernel& formula,
                            const std::vector<float>& x);
std::vector<float> through_halves(const cl::CommandQueue& queue, const cl::Program& formulas,
                                  const std::vector<float>& x);

/// The largest error of any result, in units in the last place.
double worst_ulp(const std::vector<float>& x, const std::vector<float>& results,
                 double (*exact)(double));
