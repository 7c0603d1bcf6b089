// A kernel's parameters, and what is wrong with the arguments that they are given.
#pragma once

#include "journal.hpp"
#include "memory_object.hpp"
#include "tools/intercept/inside/objects.hpp"
#include "twin.hpp"

namespace cltour::check {

struct Argument {
  enum class Takes { unknown, value, local_memory, buffer, image, sampler, pipe };

  // What the runtime says about the parameter. Without argument information, it takes `unknown`.
  cl_uint index = 0;
  std::string_view name;
  std::string type;         ///< Such as "float*".
  std::string declaration;  ///< Such as "global const float* in".
  Takes takes = Takes::unknown;
  bool is_const = false;
  const Variable* facts = nullptr;  ///< From the rewriter, if it could read the source.
  std::size_t element_size = 0;     ///< Of what it points to, if that is a number or a vector.

  // What follows from its value, which is in the kernel's KernelState.
  std::shared_ptr<MemoryObject> memory;
  std::optional<Access> access;
  std::shared_ptr<Mistake> mistake;  ///< It is reported if the kernel is launched like this.

  void clear() {
    memory.reset();
    access.reset();
    mistake.reset();
  }
  /// "argument 3 (`int n`)".
  std::string description() const;
  /// The bytes that clSetKernelArg must be given, or 0 if we cannot tell.
  std::size_t size() const;
};

struct Kernel {
  std::string_view name;
  std::vector<Argument> arguments;
  Twins twins;  ///< They own the arguments' facts.
  bool has_execution_info = false;
};

/// The size of one of OpenCL C's numbers or vectors, or 0 for any other type.
std::size_t size_of_type(std::string_view type);

std::optional<Mistake> check_scalar(const Argument& argument, const ArgumentValue& value);
std::optional<Mistake> check_struct(const Argument& argument, std::size_t size);
std::optional<Mistake> check_flags(const Argument& argument, const Memory& memory,
                                   cl_mem_flags flags);
std::optional<Mistake> check_buffer_or_image(const Argument& argument, const Memory& memory);

/// Reports what is wrong with the arguments as they stand at this launch.
void check_launch(const Kernel& kernel, const KernelState& state, const Site* site,
                  Journal& journal);

}  // namespace cltour::check
