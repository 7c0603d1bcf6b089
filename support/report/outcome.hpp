// How every program ends: a verdict or an error, in text or JSON, and the exit status to match.
#pragma once

#include <CL/opencl.hpp>

#include <nlohmann/json.hpp>
#include <string>

#include "support/verify/verify.hpp"

namespace cltour {

using Json = nlohmann::ordered_json;

/// Indented, and with bytes that are not UTF-8 replaced: a file's name may have such.
std::string json_text(const Json& document);

/// The member `correct`: true, false, or null if the check was inconclusive.
Json correct_or_null(const Verdict& verdict);

/// Prints the verdict as the last line or, under --json, the members and `correct`.
/// Returns the exit status.
int conclude(const Verdict& verdict, Json members);

/// The same, with the device's name as the member `device`.
int conclude(const cl::Device& device, const Verdict& verdict, const Json& members);

/// A command's last step, after it has written its files. Prints the document under --json, and
/// throws an Error if this or anything earlier could not be printed.
void print_json(const Json& document);

/// Call it in the `catch (...)` of main: explains the exception and returns the exit status.
int report_failure();

}  // namespace cltour
