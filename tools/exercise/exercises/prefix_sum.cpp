#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case prefix_sum_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> out(n), exclusive(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (i % local != 0) exclusive[i] = out[i] = out[i - 1];
    out[i].add(in[i]);
  }
  // An answer may add and later subtract, so any element of the group can leave its rounding.
  for (std::size_t i = 0; i < n; ++i) {
    const Expected& last = out[std::min(i / local * local + local, n) - 1];
    exclusive[i] = {exclusive[i].value, last.magnitude, last.terms};
    out[i] = {out[i].value, last.magnitude, last.terms};
  }
  return {.name = fmt::format("n = {} in groups of {}", n, local),
          .arguments = {Input(in), Output{}, as_uint(n), LocalFloats{}},
          .items = {n},
          .local = {local},
          .expected = out,
          .wrong_answers = {{exclusive, "each total leaves out the item's own element."}}};
}

const Registration prefix_sum_exercise({
    .number = 9,
    .name = "prefix_sum",
    .goal = "running totals within each group",
    .lesson = "09_work_groups",
    .parameters = {"global const float* in", "global float* out", "uint n", "local float* shared"},
    // n, and the local size.
    .sizes = {{16, 16}, {48, 16}, {1, 16}, {37, 16}, {7, 7}, {53, 7}, {101, 48}, {5003, 16}},
    .make_case = prefix_sum_case,
    .hints = {"Start with each element in `shared`. In a round, each item adds the number `step` "
              "places to its left.",
              "The step is 1, then 2, then 4, while it is below the local size.",
              "Each round needs two barriers: all read before any writes, and all write before any "
              "reads again."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
