#include "cltour/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cltour/errors.hpp"
#include "paths.hpp"
#include "source.hpp"
#include "strings.hpp"

namespace cltour {
namespace {

std::string whole_log(const cl::Program& program) {
  std::string all;
  // CLHPP asks for the log's size first, so no log is too long for it.
  for (const auto& [device, log] : program.getBuildInfo<CL_PROGRAM_BUILD_LOG>()) {
    if (!contains(all, log)) all += log;  // Two devices often say the same.
  }
  std::erase(all, '\0');
  return all;
}

// A driver that cannot write its cache fails every build, and its log blames no line.
void check_compiler_works(const cl::Context& context) try {
  cl::Program(context, "kernel void nothing(int unused) {}").build();
} catch (const cl::Error&) {
  throw Error(Failure::system,
              "the driver cannot compile even an empty kernel, so your file is not at fault. Can "
              "it write its cache? For PoCL, set POCL_CACHE_DIR to a writable folder");
}

Build compile(const cl::Context& context, const Source& source, bool warns) {
  Build build{.converted_files = source.scratch};
  build.program = cl::Program(
      context,
      warns ? fmt::format("{}{}{}", warnings_prelude, source.text, warnings_coda) : source.text);
  try {
    build.program.build(source.options.c_str());
    build.succeeded = true;
  } catch (const cl::Error& error) {
    if (error.err() == CL_INVALID_BUILD_OPTIONS) {
      throw Error(Failure::bad_input,
                  fmt::format("{}. The options were: {}", describe(error), source.options));
    }
    if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
  }
  build.raw_log = whole_log(build.program);
  map_build_log(source, warns, build);
  if (!build.succeeded && build.diagnostics.empty()) check_compiler_works(context);
  return build;
}

}  // namespace

Build try_build(const cl::Context& context, const std::filesystem::path& file,
                const std::string& options) {
  return compile(context, prepare_source(file, options), false);
}

Build try_build_with_warnings(const cl::Context& context, const std::filesystem::path& file,
                              const std::string& options) {
  // The pragma would turn -Werror's errors back into warnings.
  return compile(context, prepare_source(file, options), !contains(options, "-Werror"));
}

cl::Program build_program(const cl::Context& context, const std::filesystem::path& file,
                          const std::string& options) {
  const Build build = try_build(context, file, options);
  if (build.succeeded) return build.program;
  throw Error(Failure::wrong_result, fmt::format("{} does not compile:\n{}",
                                                 as_utf8_path(file).string(), trim(build.log)));
}

std::string readable_log(const std::string& raw_log, const std::string& source_text) {
  Source source{.main = {.name = "<source>"}};
  for (const std::string_view line : split(source_text, '\n'))
    source.main.saved_lines.emplace_back(line.substr(0, line.find('\r')));
  source.main.lines = source.main.saved_lines;
  Build build{.raw_log = raw_log};
  map_build_log(source, false, build);
  return build.log;
}

std::vector<std::filesystem::path> included_files(const std::filesystem::path& file,
                                                  const std::string& options) {
  const Source source = prepare_source(file, options);
  std::vector<std::filesystem::path> paths;
  paths.reserve(source.headers.size());
  for (const auto& [path, header] : source.headers) paths.push_back(path);
  return paths;
}

std::vector<std::string> kernel_names(const cl::Program& program) {
  if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0) return {};
  const std::string list = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  const std::vector<std::string_view> names = split(list, ';');
  return {names.begin(), names.end()};
}

cl::Kernel make_kernel(const cl::Program& program, const std::string& name) {
  try {
    return {program, name.c_str()};
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME) throw;
  }
  const std::vector<std::string> all = kernel_names(program);
  if (std::ranges::count(all, name) > 0)
    throw Error(Failure::system, fmt::format("the driver cannot create the kernel '{}'", name));
  const std::string names = fmt::format("{}", fmt::join(all, ", "));
  std::string message = fmt::format("the program has no kernel named '{}'. ", name);
  message += names.empty() ? "It has no kernels at all: is the function marked 'kernel'?"
                           : fmt::format("Its kernels are: {}.", names);
  if (contains(names, "_cl_" + name)) {
    message += fmt::format(" '{}' is a built-in function: give the kernel another name.", name);
  }
  throw Error(Failure::wrong_result, message);
}

}  // namespace cltour
