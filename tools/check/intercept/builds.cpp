#include <map>

#include "causes.hpp"
#include "hooks.hpp"

namespace cltour::check {
namespace {

// Without this option a runtime need not say which arguments are const.
constexpr std::string_view argument_info = "-cl-kernel-arg-info";

// NVIDIA's assembler fails under our option if a kernel has no parameters.
bool failed_in_assembler(cl_program program) {
  return std::ranges::any_of(devices_of(program), [&](cl_device_id device) {
    return TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).find("ptxas") !=
           std::string::npos;
  });
}

// Runtimes differ in whether they describe arguments unasked, so a small build finds out.
bool describes_unasked(cl_context context, cl_device_id device, const char* options) {
  static auto& answers = *new std::map<std::pair<cl_device_id, bool>, bool>;
  const std::pair question(device, options != nullptr);
  std::optional<bool> answer;
  with_checker([&](Checker&) {
    if (answers.contains(question)) answer = answers[question];
  });
  if (answer) return *answer;

  const char* source = "kernel void probe(global int* p) {}";
  cl_program program = REAL(clCreateProgramWithSource, context, 1, &source, nullptr, nullptr);
  if (!program) return true;
  REAL(clBuildProgram, program, 1, &device, options, nullptr, nullptr);
  cl_kernel kernel = REAL(clCreateKernel, program, "probe", nullptr);
  answer = !kernel || !TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME).empty();
  if (kernel) REAL(clReleaseKernel, kernel);
  REAL(clReleaseProgram, program);
  with_checker([&](Checker&) { answers[question] = *answer; });
  return *answer;
}

bool is_described_only_for_us(cl_kernel kernel) {
  cl_program program = INFO(clGetKernelInfo, cl_program, kernel, CL_KERNEL_PROGRAM);
  const bool has_options =
      with_checker([&](Checker& checker) { return checker.has_options[program]; });
  for (cl_device_id device : devices_of(program)) {
    const std::string options =
        TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    const std::size_t first = options.find(argument_info);
    if (first == std::string::npos) continue;
    return first == options.rfind(argument_info) &&
           !describes_unasked(INFO(clGetKernelInfo, cl_context, kernel, CL_KERNEL_CONTEXT), device,
                              has_options ? "" : nullptr);
  }
  return false;
}

// A build's callback is ours to make. So it comes once, after the log is there to be read, and its
// calls count as the program's.
void hold_back_callback(auto& call) {
  // The runtime refuses data for a callback that is absent, so it must still see that.
  if (call.pfn_notify) call.user_data = nullptr;
  call.pfn_notify = nullptr;
}

void conclude_build(const auto& call, cl_program program) {
  with_checker([&](Checker& checker) {
    checker.has_options[program] = call.options != nullptr;
    checker.new_kernels.erase(program);
  });
  const bool ran = call.status == CL_SUCCESS || is_build_failure(call.status);
  if (call.pfn_notify && program && ran) call.pfn_notify(program, call.user_data);
}

}  // namespace

std::string without_argument_info(std::string options) {
  const std::size_t ours = options.rfind(argument_info);
  if (ours == std::string::npos) return options;
  const std::size_t space = ours > 0 ? 1 : 0;
  return options.erase(ours - space, space + argument_info.size());
}

void Builds::around(Build& call, const PassOn& pass_on) {
  hold_back_callback(call);
  const std::string ours =
      (call.options ? std::string(call.options) + " " : "").append(argument_info);
  const char* theirs = std::exchange(call.options, ours.c_str());
  pass_on();
  call.options = theirs;
  if (call.status == CL_BUILD_PROGRAM_FAILURE && failed_in_assembler(call.program)) pass_on();
}

void Builds::around(LinkProgram& call, const PassOn& pass_on) {
  hold_back_callback(call);
  pass_on();
}

void Builds::after(const Build& call) {
  conclude_build(call, call.program);
}

void Builds::after(const LinkProgram& call) {
  conclude_build(call, call.result);
}

void Builds::around(GetProgramBuildInfo& call, const PassOn& pass_on) {
  if (call.what != CL_PROGRAM_BUILD_OPTIONS) return pass_on();
  const std::string real = TEXT(clGetProgramBuildInfo, call.program, call.device, call.what);
  const std::string shown = without_argument_info(real);
  if (shown == real) return pass_on();
  call.answer_with(shown.c_str(), shown.size() + 1);
}

void Builds::around(GetKernelArgInfo& call, const PassOn& pass_on) {
  size_t ignored = 0;
  const bool is_described = REAL(clGetKernelArgInfo, call.kernel, call.arg_indx, call.what, 0,
                                 nullptr, &ignored) == CL_SUCCESS;
  if (!is_described || !is_described_only_for_us(call.kernel)) return pass_on();
  call.status = CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

}  // namespace cltour::check
