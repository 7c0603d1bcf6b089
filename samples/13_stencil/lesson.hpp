#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

/// Temperatures, row after row.
struct Plate {
  std::size_t width = 0, height = 0;
  std::vector<float> cells;
};

struct Simulation {
  cl::Kernel kernel;
  cl::NDRange global, local;
  cl::Buffer now, next;
};

cl::Program build_heat(const cl::Context& context, const std::string& file,
                       const std::string& options = "");

/// `name` is one of the program's kernels.
Simulation prepare(const cl::CommandQueue& queue, const cl::Program& program,
                   const std::string& name, const Plate& plate, float rate);
void enqueue_steps(const cl::CommandQueue& queue, Simulation& simulation, std::size_t steps);
std::vector<float> download(const cl::CommandQueue& queue, const Simulation& simulation);

/// A plate from 0 to 100 degrees, with a hot edge and a hot spot.
Plate first_plate(std::size_t width, std::size_t height);
/// The same steps in a plain loop.
std::vector<float> simulate_on_host(const Plate& plate, float rate, std::size_t steps);
/// By how many degrees rounding can set the device's result apart from the host's.
double tolerance_after(std::size_t steps);
