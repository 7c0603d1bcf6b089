#include "../exercise.hpp"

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

}  // namespace
}  // namespace cltour::exercise
