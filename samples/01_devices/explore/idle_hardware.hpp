// Drivers that do not load, and GPUs that Linux sees and OpenCL does not.
#pragma once

#include "support/support.hpp"

/// Each gives a sentence or two for every problem, with its likely fix.
std::vector<std::string> broken_drivers(const std::filesystem::path& root);
std::vector<std::string> idle_gpus(const std::filesystem::path& root,
                                   const std::vector<cl::Device>& devices);
