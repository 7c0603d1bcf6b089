// The winners of --tune, in one file for each device.
#pragma once

#include "cltour/gemm.hpp"

namespace cltour {

/// The parameters that a file may give a kernel. Others could make it leave its buffers.
using Candidates = std::vector<Gemm::Parameters> (*)(const std::string& kernel, const cl::Device&);

/// "TILE_M=128 TILE_N=64"
std::string format_parameters(const Gemm::Parameters& parameters);

/// Under $XDG_CACHE_HOME/cltour, or ~/.cache/cltour.
std::filesystem::path tuning_path(const cl::Device& device);

/// Nothing if there is no file. Nothing, with a note, if it is damaged or from another driver.
Gemm::Tuning load_tuning(const cl::Device& device, Candidates candidates);

/// Throws an Error that says what is wrong with the text.
Gemm::Tuning parse_tuning(std::string_view text, const cl::Device& device, Candidates candidates);

/// Adds the winners to what the file holds.
void save_tuning(const Gemm::Tuning& winners, const cl::Device& device, Candidates candidates);

}  // namespace cltour
