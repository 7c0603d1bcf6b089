// Reporting each call that fails, with its cause if causes.hpp can work that out.
#pragma once

#include <functional>

#include "causes.hpp"

namespace cltour::check {

/// `diagnose` runs outside the lock, unless a null handle explains the status.
void report_failure(const Call& call, const std::function<Cause()>& diagnose);

struct Failures {
  void after(const auto& call) {
    if (call.status != CL_SUCCESS) report_failure(call, [&] { return why_failed(call); });
  }
  /// Commands reports these, since it knows which bytes they use.
  void after(const std::derived_from<Enqueue> auto& /*call*/) {}
};

}  // namespace cltour::check
