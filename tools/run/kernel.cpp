#include "kernel.hpp"

#include "support/os/process.hpp"

namespace cltour::run {
namespace {

namespace fs = std::filesystem;

nlohmann::json ask_rewriter(const nlohmann::json& request) {
  const fs::path rewriter = executable_path().parent_path() / "../libexec/cltour-instrument";
  if (!fs::exists(rewriter)) {
    throw Error(Failure::system,
                "cltour was built without libclang, with which this command reads a kernel. "
                "Install libclang-dev and clang, and build again");
  }
  const TemporaryFolder folder;
  write_cbor(folder.path() / "request", request);
  run_process({rewriter, folder.path() / "request", folder.path() / "reply"});
  if (!fs::exists(folder.path() / "reply")) return {{"refusal", "cltour-instrument crashed"}};
  return read_cbor(folder.path() / "reply");
}

// The rewriter asks which macros the driver defines, by way of programs to build.
nlohmann::json rewrite(const cl::Context& context, const cl::Program& program) {
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  const std::string options = program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device);
  std::string language = "-w";
  for (const std::string_view word : split(options, ' ')) {
    if (word.starts_with("-cl-") && word != "-cl-kernel-arg-info")
      language.append(" ").append(word);
  }
  std::vector<std::string> asked, answers;
  for (;;) {
    nlohmann::json reply = ask_rewriter({{"source", program.getInfo<CL_PROGRAM_SOURCE>()},
                                         {"options", options},
                                         {"headers", nlohmann::json::object()},
                                         {"address_bits", device.getInfo<CL_DEVICE_ADDRESS_BITS>()},
                                         {"asked", asked},
                                         {"answers", answers},
                                         {"counts", true}});
    if (!reply.contains("probe")) return reply;
    const cl::Program probe(context, reply["probe"].get<std::string>());
    probe.build(language.c_str());
    std::ranges::copy(kernel_names(probe), std::back_inserter(answers));
    asked.insert(asked.end(), reply["asked"].begin(), reply["asked"].end());
  }
}

Parameter read_parameter(const nlohmann::json& facts) {
  Parameter parameter{facts["name"],   facts["declaration"], facts["kind"],
                      {facts["size"]}, facts["may_write"],   facts["dimensions"]};
  for (const nlohmann::json& number : facts["numbers"])
    parameter.element.numbers.push_back({number[0], {number[1].get<std::string>()[0], number[2]}});
  if (parameter.element.numbers.empty())  // Such as a union.
    parameter.element = Element::side_by_side({'u', 1}, parameter.element.size);
  return parameter;
}

}  // namespace

std::string Kernel::signature() const {
  std::vector<std::string> declarations;
  declarations.reserve(parameters.size());
  for (const Parameter& parameter : parameters) declarations.push_back(parameter.declaration);
  return fmt::format("kernel void {}({})", name, join(declarations, ", "));
}

Size Kernel::required_group(std::size_t dimensions) const {
  const auto sides = handle.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device());
  if (sides[0] == 0) return {};
  Size group(sides.begin(), sides.end());
  while (group.size() > dimensions && group.back() == 1) group.pop_back();
  return group;
}

Kernel load_kernel(const cl::Context& context, const fs::path& file, std::string name,
                   const std::string& options) {
  const Progress progress("building " + file.filename().string());
  const Build build = try_build(context, file, options);
  if (!build.succeeded) {
    throw Error(Failure::wrong_result,
                fmt::format("{} does not compile:\n{}", file.string(), trim(build.log)));
  }
  Kernel kernel{.rewriting = rewrite(context, build.program)};
  if (!kernel.rewriting.contains("signatures")) {
    throw Error(Failure::system, "the kernel's parameters cannot be read: " +
                                     kernel.rewriting["refusal"].get<std::string>());
  }
  const nlohmann::json& signatures = kernel.rewriting["signatures"];
  std::vector<std::string> names;
  for (const auto& signature : signatures.items()) names.push_back(signature.key());
  if (names.empty())
    throw bad_input("{} has no kernel: is the function marked 'kernel'?", file.string());
  if (name.empty() && names.size() == 1) name = names[0];
  if (!signatures.contains(name)) {
    throw bad_input("{} has {}. After the file's name, give one of: {}", file.string(),
                    name.empty() ? "several kernels" : "no kernel '" + name + "'",
                    join(names, ", "));
  }
  kernel.name = name;
  kernel.handle = make_kernel(build.program, name);

  for (const nlohmann::json& facts : signatures[name]) {
    Parameter& parameter = kernel.parameters.emplace_back(read_parameter(facts));
    // What the kernel really does says more than a missing `const`.
    if (parameter.kind == Kind::buffer && kernel.rewriting.contains("twin"))
      parameter.may_write = kernel.variables()[kernel.parameters.size() - 1]["may_write"];
  }
  return kernel;
}

}  // namespace cltour::run
