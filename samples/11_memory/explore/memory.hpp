#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

struct Measurement {
  std::string name;
  Launch launch;
  double ms = 0;
  cltour::Verdict verdict;

  double gb_s() const { return billions_a_second(launch.bytes, ms); }
  double gflops() const { return billions_a_second(launch.operations, ms); }
  double share_of(const Roofs& roofs) const { return shortest_ms(launch, roofs) / ms; }
};

/// What every measurement works on. `values` is the host's copy of `matrices.in`.
struct Bench {
  cltour::CommonOptions options;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  std::vector<float> values;
  Matrices matrices;

  cl::Kernel kernel(const std::string& file, const std::string& name,
                    const std::string& build_options = {}) const;
  /// The largest power of two, up to `wanted`, that the kernel takes as a group.
  std::size_t group_size(const cl::Kernel& kernel, std::size_t wanted) const;
  /// Times the launch, and compares the start of `matrices.out` with `expected`.
  Measurement measure(const std::string& name, const Launch& launch,
                      std::span<const float> expected, double roundings = 0) const;
};

std::vector<Measurement> measure_transposes(const Bench& bench);
/// The kernels of lessons 2, 4, 5 and 9.
std::vector<Measurement> measure_earlier_kernels(const Bench& bench);

/// In each of these two, the first measurement is the right way.
std::vector<Measurement> measure_occupancy(const Bench& bench);
std::vector<Measurement> measure_divergence(const Bench& bench);

void draw_roofline(const Bench& bench, const Roofs& roofs, const std::vector<Measurement>& kernels);
