// The steps of the command, each of which adds its part to the report.
#pragma once

#include "advice.hpp"
#include "support/roofs/roofs.hpp"

namespace cltour::run {

/// What all the steps work on.
struct Experiment {
  Report& report;
  const cl::CommandQueue& queue;
  Children children;
  std::optional<double> tolerance;
  Variant first;
  Outcome outcome;          ///< Of the first variant.
  bool is_checked = false;  ///< Whether the checker could look inside that.

  cl::Device device() const { return queue.getInfo<CL_QUEUE_DEVICE>(); }
};

// report.cpp

/// Checks the first launch. False if it has a mistake, or does not end well.
bool show_check(Experiment& experiment);
/// Fills in the outcome. False likewise.
bool time_first(Experiment& experiment);
void show_outputs(const Experiment& experiment);
void show_speed(const Experiment& experiment, const std::filesystem::path& kernels,
                const std::string& svg_file);

// picture.cpp

void draw_accesses(Svg& svg, const std::string& kernel, const std::vector<Access>& accesses);

// variants.cpp

/// Takes words such as TILE=8,16,32, and gives every choice of one value for each macro.
std::vector<Settings> combinations_of(const std::vector<std::string>& tries);
void show_variants(const Experiment& experiment, Loader& loader,
                   const std::vector<Settings>& combinations, bool sweeps);
void show_other_device(const Experiment& experiment, const std::string& selector);

}  // namespace cltour::run
