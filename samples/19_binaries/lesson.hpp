#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <string>
#include <vector>

/// What a program is made from. The context has this one device.
struct Recipe {
  cl::Context context;
  cl::Device device;
  std::string source, options;
};

struct Cached {
  cl::Program program;
  std::string found;  ///< "fresh", "absent", "unsafe", "stale", "damaged" or "refused".
  bool kept = false;  ///< The file now holds this program.
};

cl::Program from_source(const Recipe& recipe);
std::string binary_of(const cl::Program& program);
cl::Program from_binary(const Recipe& recipe, const std::string& binary);
/// The file's path names its folder. Nothing is saved unless that exists, and is safe.
Cached from_cache(const Recipe& recipe, const std::filesystem::path& file);

std::string checksum_line(const std::string& bytes);

constexpr const char* spirv_needs =
    "the driver must name it in CL_DEVICE_IL_VERSION, and have OpenCL 2.1 or cl_khr_il_program";
bool takes_spirv(const cl::Device& device);
cl::Program from_spirv(const cl::Context& context, const cl::Device& device,
                       const std::string& spirv);

/// The value of ROUNDS with which stir.spv was made.
constexpr cl_uint spirv_rounds = 8;

std::vector<cl_uint> run_stir(const cl::Context& context, const cl::Program& program,
                              std::vector<cl_uint> values);

/// What the kernel should give.
inline std::vector<cl_uint> stir_on_host(std::vector<cl_uint> values, cl_uint rounds) {
  for (cl_uint& value : values) {
    for (cl_uint turn = 0; turn < rounds; ++turn)
      value = (value ^ (value >> 15)) * 0x2C1B3C6DU + turn;
  }
  return values;
}
