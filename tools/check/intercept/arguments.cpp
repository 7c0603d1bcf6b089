#include "arguments.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "hooks.hpp"

namespace cltour::check {
namespace {

using Takes = Argument::Takes;

// Read as a real number, a small integer is subnormal, or a NaN if it is negative. Read as an
// integer, a real number is huge; only whole ones are picked out, since any bits can be an integer.
template <typename Integer, typename Real>
std::optional<Mistake> check_bits(const Argument& argument, std::string_view type,
                                  const ArgumentValue& value) {
  Integer integer = 0;
  std::memcpy(&integer, value.bytes.data(), sizeof integer);
  const auto real = std::bit_cast<Real>(integer);
  std::string what;
  if (type == "float" || type == "double") {
    const Integer limit = sizeof(Real) == 4 ? 4'000'000 : 2'000'000'000;
    if (integer == 0 || integer < -limit || integer > limit) return {};
    what = fmt::format("the integer {}, which the kernel reads as {}", integer, real);
  } else {
    // A seed or a mask that changes can be anything once, and 1 << 30 happens to be 2.0f.
    const bool is_whole = std::abs(real) >= 1 && std::abs(real) <= 1e5 && real == std::trunc(real);
    if (value.times_set > 1 || !is_whole || std::abs(real) == 2) return {};
    what = fmt::format("the real number {:.1f}, which the kernel reads as {}", real, integer);
  }
  return Mistake{.kind = "argument",
                 .is_warning = true,
                 .what = fmt::format("{} seems to be given {}", argument.description(), what),
                 .why = "clSetKernelArg copies bits. It checks their size, and converts nothing.",
                 .fix = fmt::format("pass a cl_{}.", type)};
}

MemoryUse party(const Site* site, const Argument& argument) {
  if (!argument.access) return {{site}, Mode::none, argument.name};
  return {{site}, argument.access->mode, argument.name, argument.access->memory};
}

void check_images(const Kernel& kernel, const Argument& read, const Site* site, Journal& journal) {
  for (const Argument& written : kernel.arguments) {
    if (written.takes != Takes::image || written.is_const || written.memory != read.memory)
      continue;
    journal.add({.kind = "argument",
                 .what = fmt::format("{} is both read and written in one launch",
                                     name_of(read.memory->memory)),
                 .why = "reads of an image go through a cache that writes do not update, so the "
                        "result is undefined.",
                 .fix = "write to a second image, and swap the two between launches.",
                 .first = party(site, read),
                 .second = party(site, written)});
  }
}

}  // namespace

std::string Argument::description() const {
  return declaration.empty() ? fmt::format("argument {}", index)
                             : fmt::format("argument {} (`{}`)", index, declaration);
}

std::size_t Argument::size() const {
  if (takes == Takes::unknown || takes == Takes::local_memory) return 0;
  return takes == Takes::value ? size_of_type(type) : sizeof(cl_mem);
}

std::size_t size_of_type(std::string_view type) {
  static constexpr std::pair<std::string_view, std::size_t> numbers[] = {
      {"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}};
  static constexpr std::pair<std::string_view, std::size_t> lanes[] = {
      {"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
  if (type.starts_with('u')) type.remove_prefix(1);
  for (const auto& [number, size] : numbers) {
    for (const auto& [suffix, count] : lanes) {
      if (type.starts_with(number) && type.substr(number.size()) == suffix) return size * count;
    }
  }
  return 0;
}

std::optional<Mistake> check_scalar(const Argument& argument, const ArgumentValue& value) {
  const std::size_t size = value.bytes.size();
  const std::string& type = argument.facts ? argument.facts->number_type : argument.type;
  if (size == 4 && (type == "float" || type == "int" || type == "uint"))
    return check_bits<std::int32_t, float>(argument, type, value);
  if (size == 8 && (type == "double" || type == "long" || type == "ulong"))
    return check_bits<std::int64_t, double>(argument, type, value);
  return {};
}

std::optional<Mistake> check_struct(const Argument& argument, std::size_t size) {
  const Variable* facts = argument.facts;
  if (!facts || facts->is_given || facts->layout.empty() || facts->size == size) return {};
  return Mistake{.kind = "argument",
                 .what = fmt::format("{} has {} bytes in the kernel, and {} on the host",
                                     argument.description(), facts->size, size),
                 .why = "the kernel looks for each member where its own layout has it.",
                 .fix = "give the host's struct this layout, with cl_ types and no packing.",
                 .details = facts->layout};
}

std::optional<Mistake> check_flags(const Argument& argument, const Memory& memory,
                                   cl_mem_flags flags) {
  const Variable* facts = argument.takes == Takes::buffer ? argument.facts : nullptr;
  if (facts ? !(argument.is_const ? facts->reads : facts->writes)
            : !argument.is_const && argument.takes == Takes::buffer)
    return {};
  if (!(flags & (argument.is_const ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY))) return {};
  return Mistake{
      .kind = "access",
      .is_warning = true,
      .what = fmt::format("{} {}, but {} is {}", argument.description(),
                          argument.is_const ? "is read" : "is written", name_of(memory),
                          argument.is_const ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY"),
      .why =
          "the flag says what kernels do with the memory, not the host. Going against it is "
          "undefined.",
      .fix = fmt::format("create it with {} or CL_MEM_READ_WRITE.",
                         argument.is_const ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY")};
}

std::optional<Mistake> check_buffer_or_image(const Argument& argument, const Memory& memory) {
  if (argument.takes != (memory.is_image ? Takes::buffer : Takes::image)) return {};
  return Mistake{.kind = "argument",
                 .what = fmt::format("{} is given {}", argument.description(), name_of(memory)),
                 .why = "a pointer takes a buffer, and an image type takes an image.",
                 .fix = "check the order of the arguments, which count from 0."};
}

void check_launch(const Kernel& kernel, const KernelState& state, const Site* site,
                  Journal& journal) {
  for (const Argument& argument : kernel.arguments) {
    if (argument.mistake) {
      argument.mistake->second = party(site, argument);
      journal.add(*argument.mistake);
    }
    const Object* object = state.arguments[argument.index].object.get();
    if (!object || (!argument.memory && argument.takes != Takes::sampler)) continue;
    if (object->released_at) {
      Mistake mistake = use_after_release(*object, "is a kernel's argument");
      mistake.second = party(site, argument);
      mistake.why = "clSetKernelArg does not retain an object, so the driver may have freed it.";
      mistake.fix = "release it after the launch has been enqueued, or set the argument again.";
      journal.add(mistake);
    }
    if (argument.takes == Takes::image && argument.is_const)
      check_images(kernel, argument, site, journal);
  }
}

}  // namespace cltour::check
