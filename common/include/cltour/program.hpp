// Building a .cl file, with a log that points into the file as its author wrote it.
#pragma once

#include <CL/opencl.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cltour {

struct Diagnostic {
  std::string severity;  ///< "error", "warning" or "note".
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;  ///< From 1, in characters.
  std::string message;
  std::string source_line;
};

struct Build {
  bool succeeded = false;
  cl::Program program;
  std::string log;      ///< Each diagnostic as file:line:column, with its source line and a caret.
  std::string raw_log;  ///< As the runtime wrote it.
  std::vector<Diagnostic> diagnostics;
  /// Keeps the temporary copies of headers that the program's source may name.
  std::shared_ptr<const std::filesystem::path> converted_files = nullptr;
};

/// Builds the file for every device of the context. Source that does not compile is a result, not
/// an exception. The driver looks for includes in the options' -I folders, then beside the file.
Build try_build(const cl::Context& context, const std::filesystem::path& file,
                const std::string& options = {});

/// As try_build, with the warnings that -Wall gives a C compiler, such as for an unset variable.
Build try_build_with_warnings(const cl::Context& context, const std::filesystem::path& file,
                              const std::string& options = {});

/// As try_build, but throws an Error with the log if the source does not compile.
cl::Program build_program(const cl::Context& context, const std::filesystem::path& file,
                          const std::string& options = {});

/// For a program that was built from a string: the driver's log in the form of Build::log, where
/// the string is named <source>.
std::string readable_log(const std::string& raw_log, const std::string& source_text);

/// Every header that building the file with these options may read, at any depth. It calls no
/// driver, so a header inside an #if counts whichever way that goes.
std::vector<std::filesystem::path> included_files(const std::filesystem::path& file,
                                                  const std::string& options = {});

std::vector<std::string> kernel_names(const cl::Program& program);

/// Throws an Error that lists the program's kernels if it has none of this name.
cl::Kernel make_kernel(const cl::Program& program, const std::string& name);

/// Sets the kernel's arguments, from the first. Each value must have the type that the kernel
/// declares: a cl_uint for a uint.
template <typename... Values>
void set_args(cl::Kernel& kernel, const Values&... values) {
  cl_uint index = 0;
  (kernel.setArg(index++, values), ...);
}

}  // namespace cltour
