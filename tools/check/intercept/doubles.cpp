// An array of doubles that a kernel reads as floats, as NumPy's default type so easily gives.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "hooks.hpp"

namespace cltour::check {
namespace {

// A few words from each part of the array. Zeros say nothing, and may be most of it.
std::vector<std::uint64_t> samples_of(const void* data, std::size_t count) {
  constexpr std::size_t parts = 16, from_each = 4;
  std::vector<std::uint64_t> samples;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t enough = samples.size() + from_each;
    for (std::size_t i = count * part / parts;
         i < count * (part + 1) / parts && samples.size() < enough; ++i) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const char*>(data) + i * sizeof bits, sizeof bits);
      if (bits << 1 != 0) samples.push_back(bits);
    }
  }
  return samples;
}

// As floats, the lower halves of doubles are all zeros, or else have wild magnitudes.
Contents guess_contents(const void* data, std::size_t bytes) {
  constexpr std::size_t fewest_samples = 4;
  if (bytes % sizeof(double) != 0) return Contents::unknown;
  std::size_t numbers = 0, wild = 0, short_ones = 0;
  for (const std::uint64_t bits : samples_of(data, bytes / sizeof(double))) {
    const double whole = std::abs(std::bit_cast<double>(bits));
    const float lower = std::abs(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    if (!(whole > 1e-15 && whole < 1e15)) return Contents::unknown;
    ++numbers;
    wild += lower != 0 && !(lower > 1e-12F && lower < 1e12F) ? 1 : 0;
    short_ones += lower == 0 && whole >= 0.25 && whole < 1e9 ? 1 : 0;
  }
  if (numbers < fewest_samples) return Contents::unknown;
  if (3 * wild >= numbers) return Contents::doubles;
  return short_ones + wild == numbers ? Contents::doubles_or_pairs : Contents::unknown;
}

// Only a buffer's first upload is looked at, which keeps repeated ones cheap.
void note_contents(cl_mem buffer, const void* data, std::size_t bytes) {
  const bool is_first = with_checker([&](Checker& checker) {
    const std::shared_ptr<MemoryObject> found = lookup(checker.memory, buffer);
    return found && std::exchange(found->contents, Contents::unknown) == Contents::not_uploaded;
  });
  const Contents contents = is_first && data ? guess_contents(data, bytes) : Contents::unknown;
  if (contents == Contents::unknown) return;
  with_checker([&](Checker& checker) {
    if (const auto found = lookup(checker.memory, buffer)) found->contents = contents;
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
