// The winners of --tune, in one file for each device.
#pragma once

#include <filesystem>

#include "gemm/steps.hpp"

namespace cltour::gemm {

/// Parameters by the name of their step.
using Tuning = std::map<std::string, Parameters>;

/// Under $XDG_CACHE_HOME/cltour, or ~/.cache/cltour.
std::filesystem::path tuning_path(const cl::Device& device);

/// Nothing if there is no file. Nothing, with a note, if it is damaged or from another driver.
Tuning load_tuning(const cl::Device& device);

/// Throws an Error that says what is wrong with the text.
Tuning parse_tuning(std::string_view text, const cl::Device& device);

void save_tuning(const Tuning& tuning, const cl::Device& device);

}  // namespace cltour::gemm
