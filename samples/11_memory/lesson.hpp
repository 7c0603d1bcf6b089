#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

/// A square matrix on the device, and room for a result of the same size.
struct Matrices {
  std::size_t side = 0;
  cl::Buffer in, out;
};

/// A kernel that is ready to run, and what it costs by our own count.
struct Launch {
  cl::Kernel kernel;
  cl::NDRange global, local;
  double bytes = 0, operations = 0;
};

/// The most that a device can move and compute in a second, in billions.
struct Roofs {
  double gb_s = 0, gflops = 0;
};

inline double billions_a_second(double amount, double ms) {
  return amount / ms / 1e6;
}

double shortest_ms(const Launch& launch, const Roofs& roofs);
double time_ms(const cl::CommandQueue& queue, const Launch& launch);

Matrices upload(const cl::Context& context, std::size_t side, std::vector<float> values);
void poison(const cl::CommandQueue& queue, const Matrices& matrices);
std::vector<float> download(const cl::CommandQueue& queue, const Matrices& matrices,
                            std::size_t count);

Launch copy(const cl::Context& context, const std::string& file, const Matrices& matrices);

cl::Program build_multiply_adds(const cl::Context& context, const std::string& file);
Launch multiply_adds(const cl::Program& program, const Matrices& matrices);
/// How many floats multiply_adds writes, and what it should make of each.
std::size_t multiply_adds_count(std::size_t side);
float after_multiply_adds(float x);

Launch transpose(const cl::Context& context, const std::string& file, const std::string& name,
                 const Matrices& matrices);

std::size_t choose_side(const cl::CommandQueue& queue, const cl::Program& arithmetic);
