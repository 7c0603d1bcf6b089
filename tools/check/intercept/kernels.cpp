#include <fmt/format.h>

#include "hooks.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {
namespace {

Argument describe_argument(cl_kernel kernel, cl_uint index, const std::string& name) {
  using enum Argument::Takes;
  Argument argument{index};
  const auto space =
      INFO(clGetKernelArgInfo, cl_uint, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  if (space == 0) return argument;
  const auto access =
      INFO(clGetKernelArgInfo, cl_uint, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const auto qualifiers =
      INFO(clGetKernelArgInfo, cl_bitfield, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  argument.type = TEXT(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);

  const char* prefix = "";
  if (qualifiers & CL_KERNEL_ARG_TYPE_PIPE) {
    argument.takes = pipe;
  } else if (argument.type == "sampler_t") {
    argument.takes = sampler;
  } else if (access != CL_KERNEL_ARG_ACCESS_NONE && !argument.type.ends_with('*') &&
             (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || argument.type.starts_with("image"))) {
    argument.takes = image;
    argument.is_const = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    argument.takes = value;
  } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    argument.takes = local_memory;
    prefix = "local ";
  } else {
    const bool is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    argument.takes = buffer;
    argument.is_const = is_constant || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    prefix = is_constant ? "constant " : argument.is_const ? "global const " : "global ";
  }
  argument.declaration = fmt::format("{}{} {}", prefix, argument.type, name);
  if (argument.takes == buffer && argument.type.ends_with('*'))
    argument.element_size = size_of_type(argument.type.substr(0, argument.type.size() - 1));
  return argument;
}

// A macro of the driver's can make a kernel differ from device to device.
const KernelFacts* facts_on_every_device(const Twins& twins, const std::string& name) {
  const KernelFacts* facts = nullptr;
  for (const auto& [device, twin] : twins) {
    const auto found = twin->rewriting.kernels.find(name);
    if (found == twin->rewriting.kernels.end() ||
        (facts && facts->variables != found->second.variables))
      return nullptr;
    facts = &found->second;
  }
  return facts;
}

Kernel describe_kernel(cl_kernel handle, const KernelState& state) {
  std::vector<std::string> names(state.arguments.size());
  Kernel kernel{.twins =
                    with_checker([&](Checker& checker) { return checker.twins[state.program]; })};
  const KernelFacts* facts = facts_on_every_device(kernel.twins, state.name);
  for (cl_uint i = 0; i < names.size(); ++i) {
    names[i] = TEXT(clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_NAME);
    // PoCL renames the built-in functions by macro, and with them a parameter such as `step`.
    if (names[i].starts_with("_cl_")) names[i].erase(0, std::string_view("_cl_").size());
    Argument& one = kernel.arguments.emplace_back(describe_argument(handle, i, names[i]));
    if (facts && i < facts->variables.size()) one.facts = &facts->variables[i];
    if (one.facts && one.facts->writes) one.is_const = false;  // A cast takes it away.
    if (names[i].empty()) names[i] = std::to_string(i);
  }
  with_checker([&](Checker& checker) {
    kernel.name = checker.sites.keep(state.name);
    for (Argument& one : kernel.arguments) one.name = checker.sites.keep(names[one.index]);
  });
  return kernel;
}

// Programs make the same kernel again and again, so it is described once for each build.
void adopt_kernel(cl_kernel handle) {
  const KernelState state = state_of(handle);
  Kernel kernel = with_checker(
      [&](Checker& checker) { return checker.new_kernels[state.program][state.name]; });
  if (kernel.name.empty()) kernel = describe_kernel(handle, state);
  with_checker([&](Checker& checker) {
    checker.kernels[handle] = checker.new_kernels[state.program][state.name] = kernel;
  });
}

std::optional<Mistake> check_handle(const Checker& checker, const Argument& argument, size_t size,
                                    const void* value) {
  if (auto mistake = check_struct(argument, size)) return mistake;
  if (argument.takes == Argument::Takes::sampler)
    return check_use(checker.objects, handle_in<cl_sampler>(value, size), "is used");
  if (argument.takes != Argument::Takes::buffer && argument.takes != Argument::Takes::image)
    return {};
  if (const Object* object = checker.objects.at(value); object && object->references > 0) {
    return Mistake{.kind = "argument",
                   .what = fmt::format("{} is given {} itself, and not its address",
                                       argument.description(), object->description()),
                   .why = "clSetKernelArg reads the handle from the address that it is given.",
                   .fix = "write &buffer in place of buffer."};
  }
  cl_mem handle = handle_in<cl_mem>(value, size);
  if (auto mistake = check_use(checker.objects, handle, "is used")) return mistake;
  const std::shared_ptr<MemoryObject> known = lookup(checker.memory, handle);
  return known ? check_buffer_or_image(argument, known->memory) : std::nullopt;
}

Mode mode_of(const Argument& argument, cl_mem_flags flags) {
  const Variable* facts = argument.facts && argument.facts->is_given ? argument.facts : nullptr;
  if (facts && facts->writes) return Mode::write;
  if (argument.is_const || (facts && !facts->may_write)) return Mode::read;
  // The flag is only the program's promise, so it counts only where there is nothing better.
  const bool is_open = argument.takes != Argument::Takes::image;
  return is_open && (flags & CL_MEM_READ_ONLY) ? Mode::read : Mode::may_write;
}

// Returns what is wrong with the memory object's flags, if anything.
std::optional<Mistake> bind_memory(Checker& checker, Argument& argument, cl_mem handle) {
  const bool is_described = argument.takes != Argument::Takes::unknown;
  const std::shared_ptr<MemoryObject> object = lookup(checker.memory, handle);
  const MemoryState* state = checker.objects.find(handle);
  if (!object || !state) {
    if (checker.objects.is_held(handle))
      checker.journal.not_checked("a pipe, or a memory object that an extension made");
    return {};
  }
  const Mode mode = mode_of(argument, state->flags);
  argument.memory = object;
  argument.access = {object->storage,
                     object->memory,
                     {object->memory.base, object->memory.size},
                     mode,
                     argument.name,
                     argument.element_size,
                     mode != Mode::read || argument.is_const || !is_described};
  return is_described ? check_flags(argument, object->memory, state->flags) : std::nullopt;
}

}  // namespace

void Kernels::after(const CreateKernel& call) {
  if (call.result) adopt_kernel(call.result);
}

void Kernels::after(const CreateKernelsInProgram& call) {
  for (cl_kernel kernel : kernels_made_by(call)) adopt_kernel(kernel);
}

void Kernels::after(const CloneKernel& call) {
  with_checker([&](Checker& checker) {
    if (call.result && checker.kernels.contains(call.source_kernel))
      checker.kernels[call.result] = checker.kernels[call.source_kernel];
  });
}

// A driver may follow a bad handle at once, so this comes before it sees the value.
void Kernels::before(const SetKernelArg& call) {
  with_checker([&](Checker& checker) {
    const Argument* argument = checker.find_argument(call.kernel, call.arg_index);
    if (!argument) return;
    if (auto mistake = check_handle(checker, *argument, call.arg_size, call.arg_value)) {
      mistake->second = checker.as_party(call);
      checker.journal.add(*mistake);
    }
  });
}

void Kernels::after(const SetKernelArg& call) {
  if (call.status != CL_SUCCESS) return;
  with_checker([&](Checker& checker) {
    Argument* argument = checker.find_argument(call.kernel, call.arg_index);
    if (!argument) return;
    std::optional<Mistake> mistake;
    argument->clear();
    if (argument->takes == Argument::Takes::value) {
      const KernelState& state = *checker.objects.find(call.kernel);
      mistake = check_scalar(*argument, state.arguments[call.arg_index]);
    } else if (argument->takes != Argument::Takes::sampler) {
      mistake = bind_memory(checker, *argument, handle_in<cl_mem>(call.arg_value, call.arg_size));
    }
    if (!mistake) return;
    mistake->first = checker.as_party(call);
    argument->mistake = std::make_shared<Mistake>(std::move(*mistake));
  });
}

void Kernels::after(const SetKernelArgSVMPointer& call) {
  with_checker([&](Checker& checker) {
    checker.journal.not_checked(shared_virtual_memory);
    if (call.status == CL_SUCCESS)
      checker.set_pointer_argument(call.kernel, call.arg_index, address_of(call.arg_value));
  });
}

void Kernels::before(const ReleaseKernel& call) {
  with_checker([&](Checker& checker) {
    if (checker.objects.is_released(call.object)) checker.kernels.erase(call.object);
  });
}

void Kernels::before(const ReleaseProgram& call) {
  with_checker([&](Checker& checker) {
    if (checker.objects.is_released(call.object)) checker.new_kernels.erase(call.object);
  });
}

}  // namespace cltour::check
