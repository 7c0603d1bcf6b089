// Lesson 19: compile once, keep the result in a file, and know when that file will not do.

// The tour targets OpenCL 1.2, which hides the later calls. This file asks the C header for 2.1.
// CLHPP's own target stays, since the cl:: classes must be the same in every file of a program.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 210

#include "lesson.hpp"

#include <cstdint>
#include <fstream>
#include <random>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "cltour/program.hpp"

namespace fs = std::filesystem;

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Recipe { cl::Context context; cl::Device device; std::string source, options; };

// As in lesson 6.
cl::Program from_source(const Recipe& recipe) {
  cl::Program program(recipe.context, recipe.source);
  try {
    program.build(recipe.options.c_str());
  } catch (const cl::Error& error) {
    if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
    throw cltour::Error(cltour::Failure::wrong_result,
                        "the kernel does not compile:\n" +
                            program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(recipe.device));
  }
  return program;
}

// A program has a binary for each of its devices. Only the driver knows what the bytes mean.
std::string binary_of(const cl::Program& program) {
  const std::vector<unsigned char> bytes = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  return {bytes.begin(), bytes.end()};
}

cl::Program from_binary(const Recipe& recipe, const std::string& binary) {
  const cl::Program::Binaries binaries = {{binary.begin(), binary.end()}};
  cl::Program program(recipe.context, {recipe.device}, binaries);
  program.build(recipe.options.c_str());  // Even a binary must be built, but that is quick.
  return program;
}

// FNV-1a, a short and well-known hash. It notices accidents, and is no defence against a forger.
std::string checksum_line(const std::string& bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return std::to_string(hash) + '\n';
}

namespace {

// All that the binary depends on. Each part has its length before it, so none runs into the next.
// A header is no part of it, so source that includes one must hold its checksum: see main.cpp.
std::string key_of(const Recipe& recipe) {
  const cl::Device& device = recipe.device;
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  std::string key;
  for (const std::string& part :
       {recipe.source, recipe.options, device.getInfo<CL_DEVICE_NAME>(),
        device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>(),
        platform.getInfo<CL_PLATFORM_VERSION>()}) {
    key += std::to_string(part.size()) + ':' + part + '\n';
  }
  return key;
}

// struct Cached { cl::Program program; std::string found; bool kept; };

// The file is a line with the checksum of the rest, then the key, then the binary.
Cached load(const Recipe& recipe, const std::string& key, const fs::path& file) try {
  if (std::error_code unreadable; !fs::is_regular_file(file, unreadable))
    return {.found = "absent"};
  if (!cltour::is_safe_from_others(file)) return {.found = "unsafe"};
  const std::string contents = cltour::read_bytes(file, 256);
  const std::string rest = contents.substr(contents.find('\n') + 1);
  // A driver may crash on a bad binary, or run it. So both checks come before it sees a byte.
  if (!contents.starts_with(checksum_line(rest))) return {.found = "damaged"};
  if (!rest.starts_with(key)) return {.found = "stale"};
  return {.program = from_binary(recipe, rest.substr(key.size())), .found = "fresh", .kept = true};
} catch (const cltour::Error&) {  // It cannot be read, or is larger than any that we write.
  return {.found = "damaged"};
} catch (const cl::Error&) {  // A driver can change and keep its version number.
  return {.found = "refused"};
}

// A rename replaces the file in one step, so another run sees the old one or the new, never half.
// Each run writes its draft in a private folder. Failure only makes the next start slow.
bool save(const std::string& key, const std::string& binary, const fs::path& file) {
  const fs::path folder = file.parent_path() / (".draft-" + std::to_string(std::random_device()()));
  if (!cltour::create_private_folder(folder)) return false;
  const fs::path draft = folder / "draft";
  std::ofstream stream(draft, std::ios::binary);
  stream << checksum_line(key + binary) << key << binary;
  stream.close();

  std::error_code failure, ignored;
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, failure);
  if (stream && !failure) fs::rename(draft, file, failure);
  fs::remove_all(folder, ignored);
  return stream && !failure;
}

}  // namespace

Cached from_cache(const Recipe& recipe, const fs::path& file) {
  const std::string key = key_of(recipe);
  // Whoever can write the folder can swap the file, even between our checks and our reading it.
  std::error_code unreadable;
  const fs::path folder = file.parent_path();
  if (!cltour::is_safe_from_others(folder))
    return {from_source(recipe), fs::exists(folder, unreadable) ? "unsafe" : "absent"};
  Cached cached = load(recipe, key, file);
  if (cached.found == "fresh") return cached;

  cached.program = from_source(recipe);
  const std::string binary = binary_of(cached.program);  // A driver may have none to give.
  cached.kept = !binary.empty() && save(key, binary, file);
  return cached;
}

// Since OpenCL 2.1 the call is part of the core. Before, an extension gave the same one, and an
// extension's functions are not linked, but looked up by name. Null means that we cannot have it.
static clCreateProgramWithILKHR_fn find_create_with_il(const cl::Device& device) {
#ifdef CLTOUR_LOADER_HAS_IL  // CMake defines this, unless the loader stops at 1.2.
  if (device.getInfo<CL_DEVICE_VERSION>() >= "OpenCL 2.1") return clCreateProgramWithIL;
#endif
  const std::string extensions = ' ' + device.getInfo<CL_DEVICE_EXTENSIONS>() + ' ';
  if (extensions.find(" cl_khr_il_program ") == std::string::npos) return nullptr;
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clCreateProgramWithILKHR"));
}

// Having the call is not enough, since in 3.0 the feature is optional. stir.spv has 64-bit
// pointers.
bool takes_spirv(const cl::Device& device) {
  std::string languages;  // The core's query has the same number as the extension's.
  if (find_create_with_il(device)) device.getInfo(CL_DEVICE_IL_VERSION, &languages);
  return languages.find("SPIR-V") != std::string::npos &&
         device.getInfo<CL_DEVICE_ADDRESS_BITS>() == 64;
}

cl::Program from_spirv(const cl::Context& context, const cl::Device& device,
                       const std::string& spirv) {
  if (!takes_spirv(device)) {
    throw cltour::Error(cltour::Failure::unsupported,
                        cltour::device_name(device) + " takes no 64-bit SPIR-V: " + spirv_needs);
  }
  cl_int status = CL_SUCCESS;
  cl::Program program(find_create_with_il(device)(context(), spirv.data(), spirv.size(), &status));
  if (status != CL_SUCCESS) throw cl::Error(status, "clCreateProgramWithIL");
  program.build();
  return program;
}

// However a program was made, it is used in the same way.
std::vector<cl_uint> run_stir(const cl::Context& context, const cl::Program& program,
                              std::vector<cl_uint> values) {
  const std::size_t bytes = values.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, values.data());
  cl::Kernel kernel = cltour::make_kernel(program, "stir");
  cltour::set_args(kernel, buffer);
  const cl::CommandQueue queue(context);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, values.size());
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values.data());
  return values;
}
