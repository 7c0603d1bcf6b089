// How every program ends: a verdict or an error, in text or JSON, and the exit status to match.
#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <string_view>

#include "support/json.hpp"

namespace cltour {

struct Verdict {
  bool correct = false;
  std::string text;  ///< What was checked, or what is wrong.
};

/// Prints the verdict as the last line or, under --json, the members and `correct`.
/// Returns the exit status.
int conclude(const Verdict& verdict, Json::Object members);

/// The same, with the device's name as the member `device`.
int conclude(const cl::Device& device, const Verdict& verdict, Json::Object members = {});

/// Prints the document under --json, and does nothing otherwise.
void print_json(const Json& document);

/// Call it in the `catch (...)` of main: explains the exception and returns the exit status.
int report_failure();

}  // namespace cltour
