// Inputs and checks that a wrong kernel cannot pass by luck.
#pragma once

#include <CL/opencl.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cltour {

/// Build options under which Oclgrind sees every access that the source makes. It cannot run what
/// unoptimized inlining makes of a function that returns a struct, or has a `restrict` parameter.
constexpr const char* unoptimized_for_oclgrind =
    "-cl-opt-disable -Dalways_inline=noinline -D__always_inline__=noinline";

struct Verdict {
  bool correct = false;
  std::string text;  ///< What was checked, or what is wrong.
  /// False if nothing wrong was found, but a wrong result might have passed too.
  bool conclusive = true;
  bool slow = false;  ///< The result is right, but a mistake that was made on request cost time.
};

/// The verdict on a run with a mistake that was made on request. A right result proves nothing
/// then, so it becomes inconclusive, and says why the mistake stayed hidden.
Verdict verdict_on_mistake(const Verdict& of_result, const std::string& why_hidden);

/// The largest relative error of one rounding to float.
constexpr double unit_roundoff = 0x1p-24;

/// Fractions from -1 to 1, the same for the same seed everywhere.
std::vector<float> random_floats(std::size_t count, std::uint32_t seed);

/// A NaN that no arithmetic produces. It fills outputs before a run, so that an element that was
/// never written cannot pass, and it is the sentinel that shows a write past the end.
constexpr std::uint32_t poison_bits = 0x7FC0DEAD;

inline bool is_poison(float value) {
  return std::bit_cast<std::uint32_t>(value) == poison_bits;
}

inline std::vector<float> poisoned(std::size_t count) {
  return std::vector<float>(count, std::bit_cast<float>(poison_bits));
}

template <typename T>
std::size_t bytes_of(const std::vector<T>& values) {
  return values.size() * sizeof(T);
}

/// A buffer that starts as a copy of the values.
template <typename T>
cl::Buffer buffer_from(const cl::Context& context, const std::vector<T>& values,
                       cl_mem_flags access = CL_MEM_READ_WRITE) {
  // OpenCL only reads through this pointer, though its type does not say so.
  return {context, access | CL_MEM_COPY_HOST_PTR, bytes_of(values), const_cast<T*>(values.data())};
}

/// Compares every element. Each may be off by `roundings` roundings of a number of its own size,
/// or of 1 if that is larger. NaN never passes.
Verdict compare(std::span<const float> actual, std::span<const float> expected, double roundings);

/// The first of the verdicts that is wrong; else the first that is inconclusive; else the last.
Verdict first_wrong(const std::vector<Verdict>& verdicts);

}  // namespace cltour
