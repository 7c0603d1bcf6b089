// What to try. It goes by the counts alone, so every device gives the same advice about a GPU.
#pragma once

#include "counts.hpp"

namespace cltour::run {

struct Advice {
  std::string kind, what, fix, lesson;
  bool is_for_gpu_only = false;
};

std::vector<Advice> advise(const Variant& variant, const Counts& counts, const cl::Device& device);

}  // namespace cltour::run
