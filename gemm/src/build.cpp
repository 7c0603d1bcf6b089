// Building the kernels, from a folder or from the copies that are compiled in.
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "launcher.hpp"

namespace cltour::gemm {
namespace {

// The file's text, with each header in the place of its #include.
std::string whole_source(const std::string& file) {
  static const std::map<std::string, const char*> files = {
#include "kernel_files.hpp"
  };
  constexpr std::string_view include = "#include \"";
  std::string whole;
  std::istringstream lines(files.at(file));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(include)) {
      const std::string header = line.substr(include.size(), line.rfind('"') - include.size());
      // The guards stand in for #pragma once, which works only in a file.
      const std::string guard = header.substr(0, header.find('.')) + "_included";
      whole += fmt::format("#ifndef {0}\n#define {0}\n{1}#endif\n", guard, whole_source(header));
    } else if (line != "#pragma once") {
      whole += line + '\n';
    }
  }
  return whole;
}

cl::Program built(cl::Program program, const cl::Device& device, const std::string& file,
                  const std::string& options) {
  try {
    program.build({device}, (options + " -w").c_str());  // Warnings would reach the user's stderr.
  } catch (const cl::Error& error) {
    if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
    throw Error(Failure::system,
                fmt::format("the driver cannot compile cltour::Gemm's {}:\n{}", file,
                            program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  return program;
}

// NVIDIA's binary is PTX, an assembly language, as text. Its OpenCL compiler never aims at sm_90a,
// which wgmma needs, but its loader takes that. tensor_wgmma.h has the comments that this uncovers.
cl::Program with_wgmma(const cl::Program& program, const cl::Device& device) {
  const std::vector<cl::Device> devices = program.getInfo<CL_PROGRAM_DEVICES>();
  const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(
      std::ranges::find(devices, device(), &cl::Device::get) - devices.begin());
  std::string ptx(binary.begin(), binary.end());
  ptx = std::regex_replace(ptx, std::regex("//sm_90a "), "");
  ptx = std::regex_replace(ptx, std::regex(R"(\.target sm_90\b)"), ".target sm_90a");
  const cl::Program::Binaries changed = {{ptx.begin(), ptx.end()}};
  return {program.getInfo<CL_PROGRAM_CONTEXT>(), {device}, changed};
}

}  // namespace

cl::Program build_kernels(const cl::Context& context, const cl::Device& device,
                          const std::filesystem::path& kernel_folder, const std::string& name,
                          const Parameters& parameters) {
  std::string file = name + ".cl";
  std::ranges::replace(file, '-', '_');
  std::string options;
  for (const auto& [macro, value] : parameters) options += fmt::format(" -D {}={}", macro, value);
  const cl::Program program = kernel_folder.empty()
                                  ? built({context, whole_source(file)}, device, file, options)
                                  : build_program(context, kernel_folder / file, options);
  return parameters.contains("WGMMA") ? built(with_wgmma(program, device), device, file, options)
                                      : program;
}

}  // namespace cltour::gemm
