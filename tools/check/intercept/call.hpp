// What every hook does: check the call's objects beforehand, and report its failure afterwards.
#pragma once

#include <functional>
#include <initializer_list>

#include "causes.hpp"
#include "checker.hpp"

namespace cltour::check {

/// Works out why a call returned this status. It runs outside the lock, and only on a failure.
using Diagnosis = std::function<Cause(cl_int)>;

class Call {
 public:
  explicit Call(std::string_view name, std::initializer_list<Handle> handles = {});

  /// Reports a handle that was released, or that is no memory object though it should be.
  void uses(Checker& checker, Handle handle, const char* how = "is used");
  /// This call, as one side of a report.
  MemoryUse as_party(Checker& checker) const;

  /// Reports the status unless it is CL_SUCCESS, and returns it.
  cl_int returned(cl_int result, const Diagnosis& diagnose = {});

  /// For a call that makes an object, and has put its result in `status`.
  template <typename Made>
  Made made(Made handle, cl_int* status_out, const Diagnosis& diagnose = {}) {
    returned(status, diagnose);
    if (status_out) *status_out = status;
    if (handle) with_checker([&](Checker& checker) { checker.objects.add(handle, site(checker)); });
    return handle;
  }

  const Site* site(Checker& checker) const { return checker.sites.here(name_, kernel); }

  cl_int status = CL_SUCCESS;
  std::string_view kernel;  ///< These two come from Sites::keep().
  std::string_view argument;

 private:
  std::string_view name_;
  std::optional<Type> null_handle_;
};

}  // namespace cltour::check
