// The child process, which builds the reader's kernel and runs every case.
#include "grader.hpp"
#include "support/os/process.hpp"
#include "support/report/signature.hpp"

namespace cltour::exercise {
namespace {

// The names are the reader's to choose. So is const on an input, and int for a uint.
bool fits(const Parameter& given, const std::string& wanted) {
  Parameter plain = given;
  plain.name = wanted.substr(wanted.rfind(' ') + 1);
  plain.is_const = contains(wanted, "const ") || (given.is_const && !given.space.empty());
  if (plain.type == "int") plain.type = "uint";
  return format_parameter(plain) == wanted;
}

// From the text, since PoCL 5 reports no size for a kernel's own local arrays.
bool declares_local_memory(const cl::Program& program) {
  const std::string source = program.getInfo<CL_PROGRAM_SOURCE>();
  return std::ranges::any_of(split(source, '\n'), [](std::string_view line) {
    const std::string_view code = line.substr(0, line.find("//"));
    return contains(code, "local ") || contains(code, "local\t") || contains(code, "#include");
  });
}

Fault run_all(const Exercise& exercise, const std::string& file, const cl::Device& device,
              const std::function<void(const std::string&)>& now_running) {
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  // Unoptimized, the simulator sees every access that the source makes.
  const bool simulated = is_simulator(device);
  const Build build = try_build(
      context, file, fmt::format("{} {}", keep_signatures, simulated ? "-cl-opt-disable" : ""));
  if (!build.succeeded) return {"it does not compile", build.log};
  cl::Kernel kernel = make_kernel(build.program, exercise.name);
  if (Fault fault = check_signature(exercise, kernel); !fault.what.empty()) return fault;

  std::vector<Outcome> outcomes;
  for (const Size& size : exercise.sizes) {
    const Case test = exercise.make_case(size);
    auto work = static_cast<double>(product(test.items));
    for (const Expected& element : test.expected) work += element.terms;
    if (simulated && work > 5000) continue;
    now_running(test.name);
    try {
      outcomes.push_back(run_case(test, queue, kernel, !simulated));
    } catch (const cl::Error& error) {
      return {fmt::format("the launch for {}, in groups of {}, failed", test.name,
                          format_size(test.local)),
              wrap(describe(error))};
    }
  }
  Fault fault = diagnose(outcomes);
  if (!fault.what.empty() && !build.diagnostics.empty())
    fault.details += "The compiler warned:\n" + build.log;
  if (exercise.uses_local_memory && !declares_local_memory(build.program)) {
    if (fault.what.empty())
      return {
          "the results are right, but the kernel uses no local memory, which is the point here"};
    if (fault.cause_is_guess)
      fault.cause =
          "the kernel declares no local memory. An array without `local` is private to one item.";
  }
  return fault;
}

}  // namespace

Fault check_signature(const Exercise& exercise, const cl::Kernel& kernel) {
  const std::vector<Parameter> given = parameters_of(kernel);
  const std::vector<std::string>& wanted = exercise.parameters;
  const std::string both = fmt::format("  yours:  {}\n  wanted: kernel void {}({})\n",
                                       format_signature(kernel), exercise.name, join(wanted, ", "));
  if (given.size() != wanted.size()) {
    return {fmt::format(
                "the signature is wrong: it has {} parameters, and the grader passes {} arguments",
                given.size(), wanted.size()),
            both};
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (fits(given[i], wanted[i])) continue;
    return {fmt::format("the signature is wrong: parameter {} is '{}', and should be '{}'", i + 1,
                        format_parameter(given[i]), wanted[i]),
            both};
  }
  return {};
}

void grade_here(const Exercise& exercise, const std::string& file, const std::string& device_wanted,
                const std::string& result_file) {
  become_expendable();
  const cl::Device device = select_device(device_wanted);
  const auto tell = [&](const std::string& running, const Fault& fault) {
    replace_file(result_file, json_text({{"device", device_name(device)},
                                         {"running", running},
                                         {"what", fault.what},
                                         {"details", fault.details},
                                         {"cause", fault.cause},
                                         {"guess", fault.cause_is_guess}}));
  };
  tell("the build", {});
  try {
    tell("", run_all(exercise, file, device, [&](const std::string& name) { tell(name, {}); }));
  } catch (const Error& error) {
    if (error.failure() != Failure::wrong_result) throw;
    tell("", {error.what()});
  }
}

}  // namespace cltour::exercise
