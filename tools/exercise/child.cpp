// The child process, which builds the reader's kernel and runs every case.
#include "grader.hpp"
#include "support/report/signature.hpp"

namespace cltour::exercise {
namespace {

// The runtime reports a type by the name that the reader gave it, so ask the compiler what that is.
bool is_same_type(const cl::Program& program, const std::string& given,
                  const std::string& wanted) try {
  const std::string test = fmt::format(
      "\ntypedef char same[__builtin_types_compatible_p({}, {}) ? 1 : -1];", given, wanted);
  build_like(program, program.getInfo<CL_PROGRAM_SOURCE>() + test);
  return true;
} catch (const cl::BuildError&) {
  return false;
}

// The names are the reader's to choose. So is const on an input, and int for a uint.
bool fits(const cl::Program& program, const Parameter& given, const std::string& wanted) {
  const std::vector<std::string_view> words = split(wanted, ' ');
  const std::string space(words.size() > 2 ? words[0] : ""), type(words[words.size() - 2]);
  if (given.space != space || (given.is_const && !space.empty() && !contains(wanted, "const ")))
    return false;
  if (given.type == type || (type == "uint" && given.type == "int")) return true;
  const std::string qualifiers = space + (given.is_const && !space.empty() ? " const " : " ");
  return is_same_type(program, (given.type.ends_with('*') ? qualifiers : "") + given.type,
                      qualifiers + type) ||
         (type == "uint" && is_same_type(program, given.type, "int"));
}

// An image has an access qualifier where a pointer has an address space.
bool is_input_image(const cl::Kernel& kernel, std::size_t index, const Parameter& given) {
  return kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(as_uint(index)) ==
             CL_KERNEL_ARG_ACCESS_READ_ONLY &&
         (given.type == "image2d_t" || !given.type.starts_with("image"));
}

bool is_image(const std::string& parameter) {
  return contains(parameter, "image2d_t");
}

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
    if (is_image(wanted[i]) ? is_input_image(kernel, i, given[i])
                            : fits(kernel.getInfo<CL_KERNEL_PROGRAM>(), given[i], wanted[i]))
      continue;
    return {fmt::format("the signature is wrong: parameter {} is '{}', and should be '{}'", i + 1,
                        format_parameter(given[i]), wanted[i]),
            both};
  }
  return {};
}

// From the text, since PoCL 5 reports no size for a kernel's own local arrays.
bool declares_local_memory(const cl::Program& program) {
  const std::string source = program.getInfo<CL_PROGRAM_SOURCE>();
  return std::ranges::any_of(split(source, '\n'), [](std::string_view line) {
    const std::string_view code = line.substr(0, line.find("//"));
    return contains(code, "local ") || contains(code, "local\t") || contains(code, "#include");
  });
}

struct ResultFile {
  std::string file;
  Json result;

  void update(const Json& members) {
    result.update(members);
    replace_file(file, json_text(result));
  }
  void conclude(const Fault& fault) { update({{"fault", nlohmann::json(fault)}}); }
};

bool device_can_run(const Size& local, const cl::Kernel& kernel, const cl::Device& device) {
  const Size most = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  // A size that the kernel itself requires is the reader's choice, and no limit of the machine.
  const bool requires_size =
      kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0] != 0;
  const std::size_t limit = requires_size
                                ? device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()
                                : kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  return product(local) <= limit &&
         std::equal(local.begin(), local.end(), most.begin(), std::less_equal());
}

// Oclgrind is slow. Every exercise has a case within this for each size of group that it uses, and
// for its longest loop.
constexpr std::size_t most_simulated_items = 2000;

// It has no watchdog, because a group that waits for its turn uses processor time.
Fault run_interleaved(const Exercise& exercise, const cl::Program& program,
                      const cl::CommandQueue& queue) {
  cl::Kernel kernel = interleaved_kernel(exercise, program);
  Fault fault = diagnose({run_case(case_to_interleave(exercise), queue, kernel, 0)});
  if (fault.what.empty() || fault.cause == unset_local_memory) return fault;
  return {"when the work-items take turns at each atomic, " + fault.what, fault.details,
          "an update that takes two steps. Each atomic is one step, but other items can come "
          "between two of them. Use a single atomic, and the value that it returns; or repeat "
          "atomic_cmpxchg until it succeeds."};
}

Fault run_all(const Exercise& exercise, const Submission& submission, const cl::Device& device,
              ResultFile& result) {
  if (std::ranges::any_of(exercise.parameters, is_image) &&
      !device.getInfo<CL_DEVICE_IMAGE_SUPPORT>()) {
    throw Error(Failure::unsupported,
                fmt::format("this exercise needs images, which {} lacks. Try another --device",
                            device_name(device)));
  }
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const bool simulated = is_simulator(device);
  const Build build =
      try_build(context, submission.file,
                fmt::format("{} {}", keep_signatures, simulated ? unoptimized_for_oclgrind : ""));
  if (!build.succeeded) return {"it does not compile", build.log};
  cl::Kernel kernel = make_kernel(build.program, exercise.name);
  if (Fault fault = check_signature(exercise, kernel); !fault.what.empty()) return fault;
  if (submission.interleaves) return run_interleaved(exercise, build.program, queue);

  std::vector<Outcome> outcomes;
  // The checker names a launch by its number among all the commands.
  std::size_t commands = 0;
  for (const Size& size : exercise.sizes) {
    const Case test = exercise.make_case(size);
    if (simulated && product(test.items) > most_simulated_items) continue;
    if (!device_can_run(test.local, kernel, device)) {
      result.update({{"too_large", format_size(test.local)}});
      continue;
    }
    result.update({{"running", ""}});
    // This is also the proof that the machine can run a kernel.
    if (!simulated) poison_local_memory(queue);
    commands += 2;  // That launch, and the reader's.
    // A plain answer's work grows with the group, which only Oclgrind is slow enough to feel.
    const std::size_t limit_s =
        submission.time_limit_s * (simulated ? divide_up(product(test.local), 64) : 1);
    result.update({{"running", test.name},
                   {"limit_s", limit_s},
                   {"ran", true},
                   {fmt::format("#{}", commands), size}});
    try {
      outcomes.push_back(run_case(test, queue, kernel, limit_s));
      commands += outcomes.back().reads;
    } catch (const cl::Error& error) {
      if (error.err() == CL_OUT_OF_HOST_MEMORY || error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        throw;
      return {fmt::format("the launch for {}, in groups of {}, failed", test.name,
                          format_size(test.local)),
              wrap(describe(error))};
    }
  }
  Fault fault = diagnose(outcomes);
  if (!fault.what.empty() && !build.diagnostics.empty())
    fault.details += "The compiler warned:\n" + build.log;
  if (fault.what.empty() && exercise.check_method && !outcomes.empty())
    return exercise.check_method(build.program, queue);
  if (exercise.uses_local_memory && !declares_local_memory(build.program)) {
    if (fault.what.empty())
      return {
          "the results are right, but the kernel uses no local memory, which is the point here"};
    if (fault.cause_is_guess && outcomes[0].count(Cell::unwritten) == 0)
      fault.cause =
          "the kernel declares no local memory. An array without `local` is private to one item.";
  }
  return fault;
}

}  // namespace

void grade_here(const Exercise& exercise, const Submission& submission,
                const std::string& result_file) {
  const cl::Device device = select_device(submission.device);
  ResultFile result{result_file, {{"device", device_name(device)}}};
  try {
    result.conclude(run_all(exercise, submission, device, result));
  } catch (const Error& error) {
    if (error.failure() != Failure::wrong_result) throw;
    result.conclude({error.what()});
  }
}

}  // namespace cltour::exercise
