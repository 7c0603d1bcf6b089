#include "failures.hpp"

#include <fmt/format.h>

#include "checker.hpp"

namespace cltour::check {
namespace {

// By ObjectType.
constexpr std::array<cl_int, object_type_names.size()> invalid_handle_codes = {
    CL_INVALID_CONTEXT, CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
    CL_INVALID_PROGRAM, CL_INVALID_KERNEL,        CL_INVALID_EVENT};

}  // namespace

Cause null_handle(ObjectType type) {
  return {fmt::format("the {} is null", type_name(type)),
          "check the status of the call that should have made it."};
}

void report_failure(const Call& call, const std::function<Cause()>& diagnose) {
  Cause cause;
  call.for_each_handle([&](Handle handle, bool /*is_in_list*/) {
    const cl_int code = invalid_handle_codes.at(static_cast<std::size_t>(handle.type));
    if (!handle.pointer && call.status == code) cause = null_handle(handle.type);
  });
  if (cause.what.empty()) cause = diagnose();
  if (cause.is_absent_feature) return;
  with_checker([&](Checker& checker) {
    checker.journal.add({.kind = "failed",
                         .is_warning = true,
                         .what = cause.what,
                         .fix = cause.fix,
                         .second = checker.as_party(call),
                         .code = call.status,
                         .build_log = cause.build_log,
                         .source = cause.source});
  });
}

}  // namespace cltour::check
