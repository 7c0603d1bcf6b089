// One work-item for each element of a vector.
#include "exercise.hpp"

namespace cltour::exercise {
namespace {

Case vector_add_case(const Size& size) {
  const std::size_t n = size[0];
  const std::vector<float> a = random_floats(n, 1);
  const std::vector<float> b = random_floats(n, 2);
  std::vector<Expected> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    c[i].add(a[i]);
    c[i].add(b[i]);
  }
  return {.name = fmt::format("n = {}", n),
          .arguments = {Input(a), Input(b), Output{}, as_uint(n)},
          .items = {n},
          .local = {64},
          .expected = c};
}

const Registration vector_add_exercise({
    .number = 1,
    .name = "vector_add",
    .goal = "add two vectors, with a guard",
    .lesson = "02_hello",
    .parameters = {"global const float* a", "global const float* b", "global float* c", "uint n"},
    .sizes = {{64}, {192}, {1}, {97}, {1021}, {100003}},
    .make_case = vector_add_case,
    .hints =
        {"There is no loop. Each work-item adds one pair, and get_global_id(0) tells it which.",
         "With n = 97 there are 128 work-items. What must the last 31 do?",
         "Return early if the id is n or more."},
});

Case copy_window_case(const Size& size) {
  const std::size_t count = size[0];
  const std::size_t offset = size[1];
  const std::vector<float> in = random_floats(offset + count, 1);
  std::vector<Expected> out(count), from_start(count);
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = exactly(in[offset + i]);
    from_start[i] = exactly(in[i]);
  }
  return {
      .name = fmt::format("count = {} at offset {}", count, offset),
      .arguments = {Input(in), Output{}, as_uint(count)},
      .items = {count},
      .local = {64},
      .expected = out,
      .offset = offset,
      .wrong_answers = {{from_start, "the input is read from its start: the offset is left out."}}};
}

const Registration copy_window_exercise({
    .number = 4,
    .name = "copy_window",
    .goal = "work with a global offset",
    .lesson = "03_ndrange",
    .parameters = {"global const float* in", "global float* out", "uint count"},
    // The count, and the offset.
    .sizes = {{64, 3}, {192, 10}, {1, 5}, {97, 0}, {53, 211}, {10007, 31}},
    .make_case = copy_window_case,
    .hints = {"get_global_id(0) starts at the offset, not at 0.",
              "The input is indexed by the global id. The output starts at 0.",
              "Subtract get_global_offset(0), and use that for the output and for the guard."},
});

}  // namespace
}  // namespace cltour::exercise
