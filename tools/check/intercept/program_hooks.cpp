// Making and building programs. We add an option to each build, and hide it from the program.
#include <cstring>

#include "query.hpp"

using namespace cltour::check;

namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

// Without this option a runtime need not say which arguments are const.
constexpr std::string_view argument_info = "-cl-kernel-arg-info";

std::string with_argument_info(const char* options) {
  return (options ? std::string(options) + " " : "").append(argument_info);
}

// Undoes with_argument_info().
std::string without_argument_info(std::string options) {
  const std::size_t ours = options.rfind(argument_info);
  if (ours == std::string::npos) return options;
  const std::size_t space = ours > 0 ? 1 : 0;
  return options.erase(ours - space, space + argument_info.size());
}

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
  bool has_options = false;
  with_checker([&](Checker& checker) {
    if (Object* object = checker.objects.find(program)) has_options = object->has_options;
  });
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
cl_int conclude_build(Call& call, cl_program program, const char* options, BuildCallback callback,
                      void* data) {
  call.returned(call.status,
                [&](cl_int status) { return why_build_failed(status, program, options); });
  with_checker([&](Checker& checker) {
    if (Object* object = checker.objects.find(program)) object->has_options = options != nullptr;
    checker.new_kernels.erase(program);
  });
  const bool ran = call.status == CL_SUCCESS || call.status == CL_BUILD_PROGRAM_FAILURE ||
                   call.status == CL_COMPILE_PROGRAM_FAILURE ||
                   call.status == CL_LINK_PROGRAM_FAILURE;
  if (callback && program && ran) callback(program, data);
  return call.status;
}

// The runtime refuses data for a callback that is absent, so it must still see that.
void* stray_data(BuildCallback callback, void* data) {
  return callback ? nullptr : data;
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateProgramWithSource, context, count, texts, lengths, &call.status),
                   status);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* lengths, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateProgramWithBinary, context, count, devices, lengths, binaries,
                        statuses, &call.status),
                   status);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                             const cl_device_id* devices, const char* names,
                                             cl_int* status) {
  Call call(__func__, {context});
  return call.made(
      REAL(clCreateProgramWithBuiltInKernels, context, count, devices, names, &call.status),
      status);
}

cl_program clCreateProgramWithIL(cl_context context, const void* module, size_t size,
                                 cl_int* status) {
  Call call(__func__, {context});
  return call.made(
      REAL(clCreateProgramWithIL, context, module, size, &call.status), status,
      [](cl_int failure) { return absent_feature_if(failure == CL_INVALID_OPERATION); });
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                          const void* value) {
  return Call(__func__, {program})
      .returned(REAL(clSetProgramSpecializationConstant, program, id, size, value));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, BuildCallback callback, void* data) {
  if (inside_runtime) return REAL(clBuildProgram, program, count, devices, options, callback, data);
  Call call(__func__, {program});
  call.status = REAL(clBuildProgram, program, count, devices, with_argument_info(options).c_str(),
                     nullptr, stray_data(callback, data));
  if (call.status == CL_BUILD_PROGRAM_FAILURE && failed_in_assembler(program))
    call.status = REAL(clBuildProgram, program, count, devices, options, nullptr, nullptr);
  return conclude_build(call, program, options, callback, data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint header_count, const cl_program* headers,
                        const char** names, BuildCallback callback, void* data) {
  Call call(__func__, {program});
  call.status = REAL(clCompileProgram, program, count, devices, with_argument_info(options).c_str(),
                     header_count, headers, names, nullptr, stray_data(callback, data));
  return conclude_build(call, program, options, callback, data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                         const char* options, cl_uint input_count, const cl_program* inputs,
                         BuildCallback callback, void* data, cl_int* status) {
  Call call(__func__, {context});
  with_checker([&](Checker& checker) {
    for (cl_uint i = 0; inputs && i < input_count; ++i) call.uses(checker, inputs[i]);
  });
  cl_program program = REAL(clLinkProgram, context, count, devices, options, input_count, inputs,
                            nullptr, stray_data(callback, data), &call.status);
  if (program)
    with_checker([&](Checker& checker) { checker.objects.add(program, call.site(checker)); });
  if (status) *status = call.status;
  conclude_build(call, program, options, callback, data);
  return program;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             size_t room, void* value, size_t* size) {
  const Call call(__func__, {program});
  const auto ask = ASK(clGetProgramBuildInfo, program, device, what);
  if (what != CL_PROGRAM_BUILD_OPTIONS || inside_runtime)
    return query(call, ask, room, value, size);
  const std::string real = text_from(ask);
  const std::string shown = without_argument_info(real);
  if (shown == real) return query(call, ask, room, value, size);

  const auto answer = [&](size_t space, void* text, size_t* needed) {
    if (text && space <= shown.size()) return CL_INVALID_VALUE;
    if (text) std::memcpy(text, shown.c_str(), shown.size() + 1);
    if (needed) *needed = shown.size() + 1;
    return CL_SUCCESS;
  };
  return query(call, answer, room, value, size);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t room,
                          void* value, size_t* size) {
  const Call call(__func__, {kernel});
  const auto ask = ASK(clGetKernelArgInfo, kernel, index, what);
  size_t ignored = 0;
  if (!inside_runtime && ask(0, nullptr, &ignored) == CL_SUCCESS &&
      is_described_only_for_us(kernel))
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
  return query(call, ask, room, value, size);
}
