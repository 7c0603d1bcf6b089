#include "host_program.hpp"

#include <iterator>
#include <sstream>

namespace cltour::exercise {
namespace {

namespace fs = std::filesystem;

// The program gets this kernel in place of its own, so that a loop on the host is no answer.
constexpr const char* graders_kernel = R"(
  kernel void convert(global const uint* in, global uint* out, uint n) {
    const size_t i = get_global_id(0);
    if (i < n) out[i] = (in[i] * 2654435761u >> 12) + 1;
  })";

cl_uint converted(cl_uint number) {
  return (number * 2654435761U >> 12) + 1;
}

// The words of CXX, as make takes them.
Command compiler_command() {
  const char* chosen = std::getenv("CXX");
  std::istringstream words(chosen && !trim(chosen).empty() ? chosen : "c++");
  return {std::istream_iterator<std::string>(words), {}};
}

ProcessResult compile(const fs::path& file, const Command& includes, const fs::path& program) {
  Command command = compiler_command();
  command.insert(command.end(),
                 {"-std=c++20", "-g1", "-pthread", "-DCL_TARGET_OPENCL_VERSION=120",
                  "-DCL_HPP_TARGET_OPENCL_VERSION=120", "-DCL_HPP_MINIMUM_OPENCL_VERSION=120"});
  for (const std::string& folder : includes) command.insert(command.end(), {"-iquote", folder});
  command.insert(command.end(), {"-o", program, "-x", "c++", file, "-lOpenCL"});
  return run_process(command, {.environment = {{"TMPDIR", program.parent_path()}},
                               .time_limit_s = overhead_limit_s});
}

void read_output(std::string_view output, HostRun& run) {
  constexpr std::string_view label = "results:";  // As print_results writes it.
  for (const std::string_view line : split(output, '\n')) {
    const std::size_t start = line.rfind(label);
    if (start != 0) run.printed.append(line.substr(0, start)) += '\n';
    if (start == std::string_view::npos) continue;
    std::istringstream words(std::string(line.substr(start + label.size())));
    run.results.emplace(std::istream_iterator<cl_uint>(words), std::istream_iterator<cl_uint>());
  }
}

}  // namespace

ProcessResult compile_host_program(const fs::path& file, const fs::path& starting_file,
                                   const fs::path& program) {
  fs::path source = fs::absolute(file).lexically_normal();
  const Command includes = {source.parent_path(), starting_file.parent_path()};
  const std::string bytes = read_bytes(file, 16);
  if (const std::string text = decode_text(bytes, file); text != bytes) {
    source = program.parent_path() / "text" / file.filename();  // No compiler reads UTF-16.
    fs::create_directory(source.parent_path());
    replace_file(source, text);
  }
  ProcessResult result = compile(source, includes, program);
  if (result.exit_code == 0) return result;

  if (result.exit_code == 127) {
    throw Error(Failure::system,
                fmt::format("this exercise needs a C++ compiler, but {}.\n"
                            "Install one (sudo apt install g++), or name it in CXX.",
                            trim(result.err)));
  }
  const ProcessResult start = compile(starting_file, {}, program);
  if (start.exit_code == 0) return result;
  throw Error(Failure::system,
              fmt::format("{} cannot build the starting file either, so this is not your fault.\n"
                          "It needs C++20, and OpenCL's headers and library (sudo apt install g++ "
                          "ocl-icd-opencl-dev).\n{}",
                          compiler_command()[0], first_lines(start.err)));
}

HostRun run_host_program(const fs::path& program, std::size_t count, std::size_t device_number,
                         std::size_t time_limit_s) {
  const fs::path report = program.parent_path() / "report.json";
  fs::remove(report);

  // The shell sends the program's errors to its output, which keeps them apart from the checker's.
  Command command = under_checker(report);
  command.insert(command.end(), {"/bin/sh", "-c", R"(exec "$0" "$@" 2>&1)", program});
  HostRun run;
  for (const float random : random_floats(count, as_uint(count))) {
    const auto number = static_cast<cl_uint>(500'001 + 500'000 * random);
    command.push_back(std::to_string(number));
    run.expected.push_back(converted(number));
  }
  const ProcessResult process =
      run_process(command, {.environment = {{"EXERCISE_DEVICE", std::to_string(device_number)},
                                            {"EXERCISE_KERNEL", graders_kernel},
                                            {"TMPDIR", program.parent_path()}},
                            .time_limit_s = time_limit_s});
  read_output(process.out, run);
  run.timed_out = process.timed_out;
  run.status = process.exit_code;
  if (fs::exists(report)) {
    run.report = Json::parse(read_bytes(report, 256));
  } else if (!run.timed_out) {
    throw Error(Failure::system, "cltour-check failed, which is not your program's fault\n" +
                                     first_lines(process.err));
  }
  return run;
}

}  // namespace cltour::exercise
