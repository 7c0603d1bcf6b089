#include "twin.hpp"

#include <fmt/format.h>

#include "checker.hpp"

namespace cltour::check {
namespace {

// Launches that may run side by side need a log each.
constexpr std::size_t most_logs = 1024;

std::vector<Twin*>& unwanted_twins = *new std::vector<Twin*>;  // Under the checker's lock.

}  // namespace

Twin::~Twin() {
  for (const auto& [name, kernel] : kernels_) {
    for (const auto& [program, handle] : kernel.handles) {
      if (handle) REAL(clReleaseKernel, handle);
    }
    for (const Log& log : kernel.logs) {
      REAL(clReleaseMemObject, log.buffer);
      if (log.copied) REAL(clReleaseEvent, log.copied);
    }
  }
  for (const auto& [key, program] : programs_) {
    if (program) REAL(clReleaseProgram, program);
  }
}

cl_kernel Twin::handle(const std::string& name, bool finds_races, bool has_large_groups) {
  const std::string& options =
      has_large_groups ? rewriting.options_for_large_groups : rewriting.options;
  cl_program& program = programs_[{finds_races, options}];
  if (!program) {
    const std::string source =
        fmt::format("#define CLTOUR_RACES {:d}\n{}", finds_races, rewriting.twin);
    const char* text = source.c_str();
    program = REAL(clCreateProgramWithSource, context, 1, &text, nullptr, nullptr);
    if (!program) return nullptr;
    REAL(clBuildProgram, program, 1, &device, options.c_str(), nullptr, nullptr);
    const std::string log = TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    // The place of an error in the twin would tell the reader nothing.
    const std::string first = log.substr(0, log.find('\n', log.find("error")));
    if (const std::size_t message = first.rfind(": "); message != std::string::npos)
      build_error = first.substr(message, 200);
  }
  cl_kernel& handle = kernels_[name].handles[program];
  if (!handle && INFO(clGetProgramBuildInfo, cl_int, program, device, CL_PROGRAM_BUILD_STATUS) ==
                     CL_BUILD_SUCCESS)
    handle = REAL(clCreateKernel, program, name.c_str(), nullptr);
  return handle;
}

Log* Twin::free_log(const std::string& name, cl_command_queue queue, bool in_order) {
  std::deque<Log>& logs = kernels_[name].logs;
  const auto found = std::ranges::find_if(logs, [&](const Log& log) {
    return (in_order && log.queue == queue) || !log.copied || has_ended(log.copied);
  });
  if (found != logs.end()) {
    std::rotate(found, found + 1, logs.end());
    return &logs.back();
  }
  if (logs.size() == most_logs) return nullptr;

  std::vector<char> zeros(rewriting.log_bytes);
  cl_mem buffer =
      REAL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, zeros.size(), zeros.data(), nullptr);
  if (!buffer) return nullptr;
  LogPage* page =
      with_checker([&](Checker& checker) { return checker.journal.add_log(rewriting.file, name); });
  return &logs.emplace_back(Log{buffer, page});
}

std::shared_ptr<Twin> make_twin(cl_context context, cl_device_id device, Rewriting rewriting) {
  return {new Twin(context, device, std::move(rewriting)), [](Twin* twin) {
            if (holds_process_lock) return unwanted_twins.push_back(twin);
            delete twin;
          }};
}

void destroy_twins() {
  for (const Twin* twin : with_checker([](Checker&) { return std::exchange(unwanted_twins, {}); }))
    delete twin;
}

}  // namespace cltour::check
