#include "exercise.hpp"

namespace cltour::exercise {

std::vector<Exercise>& all_exercises() {
  static std::vector<Exercise> exercises;
  return exercises;
}

Registration::Registration(Exercise exercise) {
  all_exercises().push_back(std::move(exercise));
  std::ranges::sort(all_exercises(), {}, &Exercise::number);
}

std::vector<std::string> product_parameters() {
  return {"global const float* a",
          "global const float* b",
          "global float* c",
          "uint m",
          "uint k",
          "uint n"};
}

std::vector<Size> product_sizes() {
  return {{8, 8, 8},    {16, 16, 16}, {8, 16, 24}, {16, 8, 8},   {1, 1, 1},
          {11, 11, 11}, {5, 19, 3},   {13, 2, 17}, {67, 301, 43}};
}

Case product_case(const Size& size) {
  const std::size_t m = size[0];
  const std::size_t k = size[1];
  const std::size_t n = size[2];
  const std::vector<float> a = random_floats(m * k, 1);
  const std::vector<float> b = random_floats(k * n, 2);
  std::vector<Expected> c(m * n), last_left_out(m * n), last_only(m * n), b_transposed(m * n);
  for (std::size_t at = 0; at < m * n; ++at) {
    for (std::size_t i = 0; i < k; ++i) {
      const double from_a = a[at / n * k + i];
      last_left_out[at] = c[at];
      last_only[at] = {};
      c[at].add(from_a * b[i * n + at % n]);
      last_only[at].add(from_a * b[i * n + at % n]);
      b_transposed[at].add(from_a * b[at % n * k + i]);
    }
  }
  return {.name = fmt::format("m = {}, k = {}, n = {}", m, k, n),
          .arguments = {Input(a), Input(b), Output{}, as_uint(m), as_uint(k), as_uint(n)},
          .items = {n, m},
          .local = {8, 8},
          .expected = c,
          .columns = n,
          .wrong_answers = {{last_left_out, "the sum stops one term early."},
                            {last_only, "each term replaces the sum instead of being added to it."},
                            {b_transposed, "B is read with its rows and columns swapped."}}};
}

}  // namespace cltour::exercise
