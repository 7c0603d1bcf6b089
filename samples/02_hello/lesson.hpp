#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

cl::Device choose_device();

std::vector<float> add_vectors(const cl::Device& device, const std::string& source,
                               const std::vector<float>& a, const std::vector<float>& b);
