// Running the reader's kernel so that other work-items come between any two of an item's atomics.
#pragma once

#include "exercise.hpp"

namespace cltour::exercise {

/// Whether the source may call an atomic function.
bool may_use_atomics(std::string_view source);

/// The case to interleave: one of two work-groups, or else of one.
Case case_to_interleave(const Exercise& exercise);

/// The program's kernel, rebuilt for one launch of that case on Oclgrind with two threads. If
/// it would never end, it traps.
cl::Kernel interleaved_kernel(const Exercise& exercise, const cl::Program& program);

}  // namespace cltour::exercise
