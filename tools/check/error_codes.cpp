// Explaining an error code: on request, and where a call returned it.
#include <charconv>

#include "check.hpp"

namespace cltour::check {
namespace {

bool is_known(cl_int code) {
  return error_name(code) != error_name(1);
}

}  // namespace

cl_int parse_error_code(std::string_view text) {
  cl_int code = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), code);
  if (failure == std::errc() && end == text.data() + text.size()) {
    if (code > 0) code = -code;
    if (is_known(code)) return code;
    throw bad_input("{} is no code of core OpenCL: {}", text, error_cause(code));
  }
  const std::string wanted = lower_case(text);
  for (code = 0; code >= -9999; --code) {
    if (!is_known(code)) continue;
    const std::string name = lower_case(error_name(code));
    if (name == wanted || name == "cl_" + wanted) return code;
  }
  throw bad_input("\"{}\" is no error code. Give a number or a name, such as -54 or {}",
                  shortened(text), error_name(-54));
}

void explain_failure(Diagnosis& report, std::string_view build_log, std::string_view source) {
  Explanation& text = report.text;
  const std::string cause = text.what;
  text.what = fmt::format("{} returned {} ({}){}{}", report.second.call, error_name(report.code),
                          report.code, cause.empty() ? "" : ": ", cause);
  text.why = cause.empty() ? fmt::format("most often, {}.", error_cause(report.code))
                           : "the call did nothing, and only its status says so.";
  if (text.fix.empty()) text.fix = "check the status of every call, and stop at the first error.";
  report.details = readable_log(std::string(build_log), std::string(source));
}

}  // namespace cltour::check
