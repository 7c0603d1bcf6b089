#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

/// `name` is one of the kernels in the file. Returns the median time of a launch, in milliseconds.
double transpose(const cl::CommandQueue& queue, const std::string& file, const std::string& name,
                 const std::vector<float>& matrix, std::size_t side, std::vector<float>& result);

/// The time that the driver takes to copy so many floats on the device.
double copy_ms(const cl::CommandQueue& queue, std::size_t count);
