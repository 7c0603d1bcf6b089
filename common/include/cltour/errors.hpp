// Errors that say what happened and what to do about it.
#pragma once

#include <CL/opencl.hpp>

#include <stdexcept>
#include <string>
#include <string_view>

namespace cltour {

/// The kinds of failure. Each value is the exit status that the tour's programs give for it.
enum class Failure {
  wrong_result = 1,  ///< Also a kernel that does not compile.
  bad_input = 2,
  system = 3,  ///< OpenCL or the operating system failed.
  unsupported = 77,
};

/// A failure whose message is fit to show to the user as it is.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message)
      : std::runtime_error(message), failure_(failure) {}

  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

/// The name of an OpenCL error code: "CL_INVALID_VALUE" for -30.
std::string_view error_name(cl_int code);

/// What most often causes the code.
std::string_view error_cause(cl_int code);

/// The call that failed, the name of its code, and the likely cause.
std::string describe(const cl::Error& error);

}  // namespace cltour
