#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

std::vector<cl::Device> find_devices();

std::string newest_language(const cl::Device& device);

/// A row for each fact: its name, then its value.
std::vector<std::vector<std::string>> facts_about(const cl::Device& device);

std::vector<std::string> extensions_of(const cl::Device& device);
