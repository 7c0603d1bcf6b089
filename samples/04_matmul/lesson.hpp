#pragma once

#include <CL/opencl.hpp>

#include <vector>

cl::Event multiply(const cl::Context& context, const cl::CommandQueue& queue,
                   const cl::Program& program, const std::vector<float>& a,
                   const std::vector<float>& b, std::vector<float>& c, std::size_t m, std::size_t k,
                   std::size_t n, std::size_t group_columns, std::size_t group_rows);
