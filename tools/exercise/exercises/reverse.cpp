#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case reverse_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> out(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t start = i / local * local;
    out[i] = exactly(in[std::min(start + local, n) - 1 - (i - start)]);
  }
  return {.name = fmt::format("n = {} in groups of {}", n, local),
          .arguments = {Input(in), Output{}, as_uint(n), LocalFloats{}},
          .items = {n},
          .local = {local},
          .expected = out};
}

const Registration reverse_exercise({
    .number = 5,
    .name = "reverse",
    .goal = "reverse blocks in local memory",
    .lesson = "09_work_groups",
    .parameters = {"global const float* in", "global float* out", "uint n", "local float* block"},
    // n, and the local size.
    .sizes = {{16, 16}, {48, 16}, {1, 16}, {37, 16}, {7, 7}, {53, 7}, {101, 48}, {5003, 16}},
    .make_case = reverse_case,
    .hints = {"Each item copies its element into `block`, then takes out the one opposite.",
              "Another item wrote that one, so a barrier must come between. Padding items must "
              "reach it too.",
              "The last block has min(local size, n - its start) elements."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
