// Each build's source goes to the rewriter at once, while its headers are as the driver found them.
#include <fmt/format.h>

#include "hooks.hpp"

namespace cltour::check {
namespace {

using nlohmann::json;

Twins twins_of(cl_program program) {
  return with_checker([&](Checker& checker) { return checker.twins[program]; });
}

void keep_twins(cl_program program, const Twins& twins) {
  with_checker([&](Checker& checker) {
    for (const auto& [device, twin] : twins) checker.twins[program][device] = twin;
  });
  destroy_twins();
}

void warn_of_decimal_commas(const Call& call, const Rewriting& rewriting) {
  for (const auto& [option, line] : rewriting.decimal_commas) {
    with_checker([&, option = option, line = line](Checker& checker) {
      checker.journal.add(
          {.kind = "portability",
           .is_warning = true,
           .what = fmt::format("the build option -D {} seems to have a decimal comma", option),
           .why = fmt::format("in line {} of the kernels, the comma is an operator, and cuts the "
                              "number in two. Some locales print numbers like this.",
                              line),
           .fix = "format the number in the \"C\" locale, or pass it as an argument.",
           .second = checker.as_party(call)});
    });
  }
}

void rewrite_build(const Build& call, const std::map<std::string, std::string>& headers) {
  const std::string source = TEXT(clGetProgramInfo, call.program, CL_PROGRAM_SOURCE);
  // A binary got its twins when it was loaded.
  if (call.status != CL_SUCCESS || source.empty()) return;
  cl_context context = INFO(clGetProgramInfo, cl_context, call.program, CL_PROGRAM_CONTEXT);
  const json request = {
      {"source", source}, {"options", call.options ? call.options : ""}, {"headers", headers}};
  Twins twins;
  for (cl_device_id device :
       call.device_list ? std::vector(call.device_list, call.device_list + call.num_devices)
                        : devices_of(call.program)) {
    twins[device] = make_twin(context, device, rewrite(context, device, request));
    warn_of_decimal_commas(call, twins[device]->rewriting);
  }
  keep_twins(call.program, twins);
}

}  // namespace

void Sources::after(const BuildProgram& call) {
  rewrite_build(call, {});
}

void Sources::after(const CompileProgram& call) {
  std::map<std::string, std::string> headers;
  for (cl_uint i = 0; call.status == CL_SUCCESS && i < call.num_input_headers; ++i)
    headers.emplace(call.header_include_names[i],
                    TEXT(clGetProgramInfo, call.input_headers[i], CL_PROGRAM_SOURCE));
  rewrite_build(call, headers);
}

void Sources::after(const LinkProgram& call) {
  if (call.status != CL_SUCCESS) return;
  Twins twins = twins_of(call.input_programs[0]);
  for (auto& [device, twin] : twins) {
    if (call.num_input_programs > 1)
      twin = make_twin(call.context, device, {"its program was linked from several"});
  }
  keep_twins(call.result, twins);
}

void Sources::after(const CreateProgramWithBinary& call) {
  Twins twins;
  for (cl_uint i = 0; call.result && i < call.num_devices; ++i) {
    cl_device_id device = call.device_list[i];
    const json request =
        load_request({reinterpret_cast<const char*>(call.binaries[i]), call.lengths[i]});
    twins[device] =
        make_twin(call.context, device,
                  request.is_null() ? Rewriting{"it came from a binary that was not saved under "
                                                "the checker; if that is a cache, empty it"}
                                    : rewrite(call.context, device, request));
  }
  if (call.result) keep_twins(call.result, twins);
}

void Sources::after(const GetProgramInfo& call) {
  if (!call.has_answer() || call.what != CL_PROGRAM_BINARIES) return;
  const std::vector<cl_device_id> devices = devices_of(call.program);
  const auto sizes =
      list_from<size_t>(ASK(clGetProgramInfo, call.program, CL_PROGRAM_BINARY_SIZES));
  const Twins twins = twins_of(call.program);
  for (std::size_t i = 0; i < std::min(devices.size(), sizes.size()); ++i) {
    const char* binary = static_cast<const char**>(call.value)[i];
    const std::shared_ptr<Twin> twin = lookup(twins, devices[i]);
    if (binary && twin && twin->rewriting.refusal.empty())
      save_request({binary, sizes[i]}, twin->rewriting.request);
  }
}

void Sources::before(const ReleaseProgram& call) {
  with_checker([&](Checker& checker) {
    if (checker.objects.is_released(call.object)) checker.twins.erase(call.object);
  });
}

}  // namespace cltour::check
