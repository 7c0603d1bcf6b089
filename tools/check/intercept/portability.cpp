// Launches that this driver takes, and others refuse.
#include <fmt/format.h>

#include "hooks.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {
namespace {

// Every device has room for a constant argument of this size.
constexpr std::uint64_t smallest_constant_limit = 1024;

std::uint64_t constant_bytes(const Argument& argument) {
  return argument.access && argument.declaration.starts_with("constant ")
             ? argument.access->memory.size
             : 0;
}

void check_constants(Checker& checker, const Launch& call, std::uint64_t limit) {
  for (cl_uint i = 0; const Argument* argument = checker.find_argument(call.kernel, i); ++i) {
    if (constant_bytes(*argument) <= limit) continue;
    MemoryUse launch = checker.as_party(call);
    launch.argument = argument->name;
    checker.journal.add(
        {.kind = "portability",
         .is_warning = true,
         .what = fmt::format(
             "{} is given {} bytes, and the device's limit for a constant argument is {}",
             argument->description(), constant_bytes(*argument), limit),
         .why = "other drivers refuse a launch past CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, which on a "
                "GPU is often 64 KiB.",
         .fix = "declare the parameter `global const`.",
         .second = launch});
  }
}

}  // namespace

void Portability::after(const Launch& call) {
  if (call.status != CL_SUCCESS) return;
  std::uint64_t largest_constant = 0;
  with_checker([&](Checker& checker) {
    for (cl_uint i = 0; const Argument* argument = checker.find_argument(call.kernel, i); ++i)
      largest_constant = std::max(largest_constant, constant_bytes(*argument));
    if (call.global && std::ranges::count(call.global, call.global + call.dimensions, 0) == 0)
      return;
    checker.journal.add(
        {.kind = "portability",
         .is_warning = true,
         .what = "a launch has no work-items",
         .why = "drivers before OpenCL 2.1 refuse that, with CL_INVALID_GLOBAL_WORK_SIZE.",
         .fix = "skip the launch when there is nothing to do.",
         .second = checker.as_party(call)});
  });
  if (largest_constant <= smallest_constant_limit) return;
  const auto limit = INFO(clGetDeviceInfo, cl_ulong, state_of(call.queue).device,
                          CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  with_checker([&](Checker& checker) { check_constants(checker, call, limit); });
}

}  // namespace cltour::check
