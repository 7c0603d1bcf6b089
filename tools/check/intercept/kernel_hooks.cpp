// Making kernels, setting their arguments and launching them.
#include <fmt/format.h>

#include <cstring>

#include "enqueue.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

using NativeKernel = void(CL_CALLBACK*)(void*);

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

Kernel describe_kernel(cl_kernel handle, cl_program program, const std::string& name) {
  const std::string text = TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  std::string options;
  for (cl_device_id device : devices_of(program))
    options += TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS) + ' ';
  const KernelSource source(text, options);

  std::vector<std::string> names(INFO(clGetKernelInfo, cl_uint, handle, CL_KERNEL_NUM_ARGS));
  Kernel kernel;
  for (cl_uint i = 0; i < names.size(); ++i) {
    names[i] = TEXT(clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_NAME);
    Argument& one = kernel.arguments.emplace_back(describe_argument(handle, i, names[i]));
    if (one.takes == Argument::Takes::value) one.types_behind = source.types_behind(one.type);
    if (one.takes == Argument::Takes::buffer && !one.is_const && one.type.ends_with('*'))
      one.use = source.use_of(name, names[i], one.element_size > 0);
    if (names[i].empty()) names[i] = std::to_string(i);
  }
  with_checker([&](Checker& checker) {
    kernel.name = checker.sites.keep(name);
    for (Argument& one : kernel.arguments) one.name = checker.sites.keep(names[one.index]);
  });
  return kernel;
}

// Programs make the same kernel again and again, so it is described once for each build.
void adopt_kernel(const Call& call, cl_kernel handle) {
  if (inside_runtime) return;
  const std::string name = TEXT(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
  cl_program program = INFO(clGetKernelInfo, cl_program, handle, CL_KERNEL_PROGRAM);
  Kernel kernel;
  with_checker([&](Checker& checker) { kernel = checker.new_kernels[program][name]; });
  if (kernel.name.empty()) kernel = describe_kernel(handle, program, name);
  with_checker([&](Checker& checker) {
    checker.kernels[handle] = checker.new_kernels[program][name] = kernel;
    checker.objects.add(handle, call.site(checker), "kernel " + name);
  });
}

// The value as a handle, or null if it cannot be one.
template <typename Wanted>
Wanted handle_in(const void* value, size_t size) {
  Wanted handle = nullptr;
  if (value && size == sizeof(void*)) std::memcpy(&handle, value, size);
  return handle;
}

// A driver may follow a bad handle at once, so this comes before it sees the value.
void check_handle(Checker& checker, Call& call, const Argument& argument, size_t size,
                  const void* value) {
  using Takes = Argument::Takes;
  if (argument.takes == Takes::sampler) call.uses(checker, handle_in<cl_sampler>(value, size));
  if (argument.takes != Takes::buffer && argument.takes != Takes::image) return;
  if (Object* object = checker.objects.at(value); object && object->references > 0) {
    checker.journal.add(
        {.kind = "argument",
         .what = fmt::format("{} is given {} itself, and not its address", argument.description(),
                             object->description()),
         .why = "clSetKernelArg reads the handle from the address that it is given.",
         .fix = "write &buffer in place of buffer.",
         .second = call.as_party(checker)});
  } else if (cl_mem handle = handle_in<cl_mem>(value, size)) {
    call.uses(checker, handle);
    const std::shared_ptr<MemoryObject> known = lookup(checker.memory, handle);
    if (auto mistake = known ? check_buffer_or_image(argument, known->memory) : std::nullopt) {
      mistake->second = call.as_party(checker);
      checker.journal.add(*mistake);
    }
  }
}

// Returns what is wrong with the memory object's flags, if anything.
std::optional<Mistake> bind_memory(Checker& checker, Argument& argument, cl_mem handle) {
  const bool is_described = argument.takes != Argument::Takes::unknown;
  const std::shared_ptr<MemoryObject> object = lookup(checker.memory, handle);
  if (!object) {
    if (const Object* known = checker.objects.find(handle); known && known->references > 0)
      checker.journal.not_checked("a pipe, or a memory object that an extension made");
    return {};
  }
  // The flag is only the program's promise, so it counts only where there is nothing better.
  const bool is_open = !is_described || argument.use == PointerUse::unknown;
  const bool only_reads = argument.is_const || argument.use == PointerUse::reads ||
                          (is_open && (object->flags & CL_MEM_READ_ONLY));
  argument.memory = object;
  argument.object = checker.objects.share(handle);
  argument.access = {object->storage,
                     object->memory,
                     {object->memory.base, object->memory.size},
                     only_reads ? Mode::read : Mode::may_write,
                     argument.name,
                     argument.element_size,
                     !only_reads || argument.is_const || !is_described};
  return is_described ? check_flags(argument, object->memory, object->flags) : std::nullopt;
}

void set_argument(Checker& checker, const Call& call, Argument& argument, size_t size,
                  const void* value) {
  std::optional<Mistake> mistake;
  argument.clear();
  if (argument.takes == Argument::Takes::value) {
    if (value) mistake = check_scalar(argument, value, size);
  } else if (argument.takes == Argument::Takes::sampler) {
    argument.object = checker.objects.share(handle_in<cl_sampler>(value, size));
  } else {
    mistake = bind_memory(checker, argument, handle_in<cl_mem>(value, size));
  }
  argument.is_set = true;
  if (!mistake) return;
  mistake->first = call.as_party(checker);
  argument.mistake = std::make_shared<Mistake>(std::move(*mistake));
}

}  // namespace

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  Call call(__func__, {program});
  cl_kernel kernel = REAL(clCreateKernel, program, name, &call.status);
  with_checker([&](Checker& checker) { call.kernel = checker.sites.keep(name ? name : ""); });
  call.returned(call.status, [&](cl_int failure) { return why_no_kernel(failure, program, name); });
  if (status) *status = call.status;
  if (kernel) adopt_kernel(call, kernel);
  return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count_out) {
  Call call(__func__, {program});
  cl_uint count = 0;
  const cl_int status =
      call.returned(REAL(clCreateKernelsInProgram, program, room, kernels, &count),
                    [&](cl_int failure) { return why_no_kernel(failure, program, nullptr); });
  if (status != CL_SUCCESS) return status;
  if (count_out) *count_out = count;
  for (cl_uint i = 0; kernels && i < count; ++i) adopt_kernel(call, kernels[i]);
  return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* status) {
  Call call(__func__, {original});
  cl_kernel clone = call.made(REAL(clCloneKernel, original, &call.status), status);
  with_checker([&](Checker& checker) {
    if (clone && checker.kernels.contains(original))
      checker.kernels[clone] = checker.kernels[original];
  });
  return clone;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  Call call(__func__);
  with_checker([&](Checker& checker) {
    call.uses(checker, kernel);
    if (const auto known = checker.kernels.find(kernel); known != checker.kernels.end())
      call.kernel = known->second.name;
    if (const Argument* argument = checker.find_argument(kernel, index)) {
      call.argument = argument->name;
      check_handle(checker, call, *argument, size, value);
    }
  });
  const cl_int status = REAL(clSetKernelArg, kernel, index, size, value);
  if (status != CL_SUCCESS) {
    return call.returned(status, [&](cl_int failure) {
      return why_argument_refused(failure, kernel, index, size, value);
    });
  }
  with_checker([&](Checker& checker) {
    if (Argument* argument = checker.find_argument(kernel, index))
      set_argument(checker, call, *argument, size, value);
  });
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  const Launch launch{queue, kernel, dimensions, global, local};
  const auto diagnose = [&](cl_int status) { return why_launch_failed(status, launch); };
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::work, diagnose},
      [&](Recorder& uses) { uses.kernel(kernel); },
      [&] {
        const MarkedAsSet marked(queue, kernel, count, waits);
        return REAL(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local,
                    marked.count, marked.waits, event);
      });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                     cl_event* event) {
  const size_t one = 1;
  const auto diagnose = [&](cl_int status) {
    return why_launch_failed(status, {queue, kernel, 1, &one, &one});
  };
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::work, diagnose},
      [&](Recorder& uses) { uses.kernel(kernel); },
      [&] {
        const MarkedAsSet marked(queue, kernel, count, waits);
        return REAL(clEnqueueTask, queue, kernel, marked.count, marked.waits, event);
      });
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, NativeKernel function, void* arguments,
                             size_t size, cl_uint objects, const cl_mem* list, const void** places,
                             cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        for (cl_uint i = 0; list && i < objects; ++i) {
          const std::shared_ptr<MemoryObject> object = lookup(uses.checker.memory, list[i]);
          const bool only_reads = object && (object->flags & CL_MEM_READ_ONLY);
          uses.object(list[i], only_reads ? Mode::read : Mode::may_write);
        }
      },
      PASS_ON(clEnqueueNativeKernel, queue, function, arguments, size, objects, list, places, count,
              waits, event));
}
