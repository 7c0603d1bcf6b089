#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case reduce_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> sums(divide_up(n, local));
  for (std::size_t i = 0; i < n; ++i) sums[i / local].add(in[i]);
  const auto owner = [](std::size_t at) { return fmt::format("work-group {}", at); };
  return {.name = fmt::format("n = {} in groups of {}", n, local),
          .arguments = {Input(in), Output{}, as_uint(n), LocalFloats{}},
          .items = {n},
          .local = {local},
          .expected = sums,
          .owner = owner};
}

const Registration reduce_exercise({
    .number = 6,
    .name = "reduce",
    .goal = "sum each group's elements",
    .lesson = "09_work_groups",
    .parameters = {"global const float* in", "global float* sums", "uint n", "local float* shared"},
    // n, and the local size.
    .sizes = {{16, 16}, {48, 16}, {1, 16}, {37, 16}, {7, 7}, {53, 7}, {101, 48}, {5003, 16}},
    .make_case = reduce_case,
    .hints = {"Each item puts its element into `shared`. A padding item puts 0.",
              "In each round, the lower half adds the upper half to itself. A barrier goes before "
              "every round.",
              "With 7 left, the upper \"half\" is 3 and the lower is 4: round the half up."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
