// libFuzzer's way into each of our parsers. FUZZ names the one to run. A parser may throw
// cltour::Error; anything else that it does wrong is a finding.
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/matrix/matrix_file.hpp"
#include "support/tuning/tuning_file.hpp"
#include "tools/check/check.hpp"

using namespace cltour;

namespace {

std::string build_log;

void fuzz_matrix(const std::string& input) {
  std::istringstream stream(input);
  const ReadOptions options{.max_elements = 1 << 20};
  const Matrix matrix = input.starts_with("\x93NUMPY")
                            ? parse_npy(stream, options).matrix
                            : parse_text_matrix(decode_text(input, "it"), options).matrix;
  if (matrix.values.empty() || matrix.values.size() != matrix.rows * matrix.cols) std::abort();
}

void fuzz_sizes(const std::string& input) {
  const Size position = parse_position(input);
  if (parse_position(format_size(position)) != position) std::abort();
  parse_size(input);
}

// The input's parts, split at form feeds, become main.cl, a.h and b.h.
Build build_from(const std::string& input, const std::string& options) {
  static const TemporaryFolder folder;
  static const cl::Context context(select_device());
  std::vector<std::string_view> parts = split(input, '\f');
  parts.resize(3);
  std::size_t part = 0;
  for (const char* name : {"main.cl", "a.h", "b.h"})
    std::ofstream(folder.path() / name, std::ios::binary) << parts[part++];
  return try_build(context, folder.path() / "main.cl", options);
}

void fuzz_source(const std::string& input) {
  build_from(input, "");
  build_from("", input);
}

void fuzz_log(const std::string& input) {
  build_log = input;
  build_from("#include \"a.h\"\n\tint x，y; // 注\n\n\f#pragma once\nint\u00A0z;\n", "");
}

void fuzz_tuning(const std::string& input) {
  static const cl::Device device = select_device();
  parse_tuning(input, device, Gemm::candidates);
}

void fuzz_suppressions(const std::string& input) {
  const check::Diagnosis finding{"race",
                                 1,
                                 {.call = "clEnqueueReadBuffer", .site = "a/b.cpp:3"},
                                 {.kernel = "scale", .argument = "out"}};
  for (const check::Suppression& one : check::parse_suppressions(decode_text(input, "it")))
    check::suppresses(one, finding);
}

}  // namespace

// These two take the loader's place, so that nothing is compiled and the log is the fuzzer's.
extern "C" cl_int clBuildProgram(cl_program /*program*/, cl_uint /*count*/,
                                 const cl_device_id* /*devices*/, const char* /*options*/,
                                 void (* /*notify*/)(cl_program, void*), void* /*data*/) {
  return CL_SUCCESS;
}

extern "C" cl_int clGetProgramBuildInfo(cl_program /*program*/, cl_device_id /*device*/,
                                        cl_program_build_info /*what*/, size_t size, void* value,
                                        size_t* needed) {
  if (needed) *needed = build_log.size() + 1;
  if (value) std::memcpy(value, build_log.c_str(), size);
  return CL_SUCCESS;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::map<std::string, void (*)(const std::string&)> parsers = {
      {"matrix", fuzz_matrix}, {"sizes", fuzz_sizes},   {"source", fuzz_source},
      {"log", fuzz_log},       {"tuning", fuzz_tuning}, {"suppressions", fuzz_suppressions}};
  static const char* chosen = std::getenv("FUZZ");
  try {
    parsers.at(chosen ? chosen : "matrix")(std::string(data, size));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
