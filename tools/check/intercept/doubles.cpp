// An array of doubles that a kernel reads as floats, as NumPy's default type so easily gives.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "hooks.hpp"

namespace cltour::check {
namespace {

// As floats, the lower halves of doubles are all zeros, or else have wild magnitudes.
Contents guess_contents(const void* data, std::size_t bytes) {
  constexpr std::size_t most_samples = 64, fewest_samples = 4;
  const std::size_t count = bytes / sizeof(double), step = count / most_samples | 1;
  std::size_t numbers = 0, wild = 0, short_ones = 0;
  for (std::size_t i = 0; bytes % sizeof(double) == 0 && i < count; i += step) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(data) + i * sizeof bits, sizeof bits);
    if (bits << 1 == 0) continue;
    const double whole = std::abs(std::bit_cast<double>(bits));
    const float lower = std::abs(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    if (!(whole > 1e-15 && whole < 1e15)) return Contents::unknown;
    ++numbers;
    wild += lower != 0 && !(lower > 1e-12F && lower < 1e12F) ? 1 : 0;
    short_ones += lower == 0 && whole >= 0.25 ? 1 : 0;
  }
  if (numbers < fewest_samples) return Contents::unknown;
  if (3 * wild >= numbers) return Contents::doubles;
  return short_ones + wild == numbers ? Contents::doubles_or_pairs : Contents::unknown;
}

void note_contents(cl_mem buffer, const void* data, std::size_t bytes) {
  const Contents contents = data ? guess_contents(data, bytes) : Contents::unknown;
  with_checker([&](Checker& checker) {
    if (const auto object = lookup(checker.memory, buffer)) object->contents = contents;
  });
}

}  // namespace

void Doubles::after(const CreateMemory& call) {
  if (call.result && call.host_ptr && call.size > 0)
    note_contents(call.result, call.host_ptr, call.size);
}

void Doubles::after(const EnqueueWriteBuffer& call) {
  if (call.status == CL_SUCCESS) note_contents(call.buffer, call.ptr, call.size);
}

// Only the first launch after an upload can tell what the buffer holds.
void Doubles::after(const Launch& call) {
  if (call.status != CL_SUCCESS || !call.global) return;
  std::uint64_t items = 1;
  for (cl_uint i = 0; i < call.dimensions; ++i) items *= call.global[i];
  with_checker([&](Checker& checker) {
    for (cl_uint i = 0; const Argument* argument = checker.find_argument(call.kernel, i); ++i) {
      if (!argument->memory) continue;
      const Contents contents = std::exchange(argument->memory->contents, Contents::unknown);
      const Variable* facts = argument->facts;
      if (!facts || !facts->reads || !facts->number_type.starts_with("float")) continue;
      // Floats in which every other one is zero look the same, but are not twice too many.
      const bool has_twice_the_bytes = argument->access->memory.size > items * facts->size * 3 / 2;
      if (contents != Contents::doubles &&
          !(contents == Contents::doubles_or_pairs && has_twice_the_bytes))
        continue;
      MemoryUse launch = checker.as_party(call);
      launch.argument = argument->name;
      checker.journal.add(
          {.kind = "argument",
           .is_warning = true,
           .what = fmt::format("{} is read as floats, but {} seems to hold doubles",
                               argument->description(), name_of(argument->access->memory)),
           .why = "an upload copies bytes, and converts nothing. NumPy's arrays are of doubles by "
                  "default.",
           .fix = "convert the array before the upload, in NumPy with .astype(np.float32).",
           .second = launch});
    }
  });
}

}  // namespace cltour::check
