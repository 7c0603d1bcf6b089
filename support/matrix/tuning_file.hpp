// The winners of --tune, in one file for each device.
#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <map>
#include <string>

namespace cltour {

/// Tile sizes by their name, for each kernel by its name.
using Tuning = std::map<std::string, std::map<std::string, std::size_t>>;

/// Throws an Error unless these sizes are known ones: others could make a kernel leave its buffers.
using TuningCheck = void (*)(const Tuning&, const cl::Device&);

/// Under $XDG_CACHE_HOME/cltour, or ~/.cache/cltour.
std::filesystem::path tuning_path(const cl::Device& device);

/// Nothing if there is no file. Nothing, with a note, if it is damaged or from another driver.
Tuning load_tuning(const cl::Device& device, TuningCheck check);

/// Throws an Error that says what is wrong with the text.
Tuning parse_tuning(std::string_view text, const cl::Device& device);

/// Adds the winners to what the file holds.
void save_tuning(const Tuning& winners, const cl::Device& device, TuningCheck check);

}  // namespace cltour
