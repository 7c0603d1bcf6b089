#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case transpose_case(const Size& size) {
  const std::size_t rows = size[0];
  const std::size_t cols = size[1];
  const std::vector<float> in = random_floats(rows * cols, 1);
  std::vector<Expected> out(in.size()), copied(in.size());
  for (std::size_t i = 0; i < in.size(); ++i)
    copied[i] = out[i % cols * rows + i / cols] = exactly(in[i]);
  const auto owner = [rows](std::size_t at) {
    return "work-item " + format_position({at / rows, at % rows});
  };
  return {.name = fmt::format("rows = {}, cols = {}", rows, cols),
          .arguments = {Input(in), Output{}, as_uint(rows), as_uint(cols)},
          .items = {cols, rows},
          .local = {8, 8},
          .expected = out,
          .columns = rows,
          .owner = owner,
          .wrong_answers = {
              {copied, "the output is a plain copy: row and column never change places."}}};
}

const Registration transpose_exercise({
    .number = 2,
    .name = "transpose",
    .goal = "transpose a matrix",
    .lesson = "04_matmul",
    .parameters = {"global const float* in", "global float* out", "uint rows", "uint cols"},
    // Rows and columns.
    .sizes = {{8, 8}, {16, 16}, {8, 24}, {16, 8}, {1, 1}, {13, 13}, {5, 19}, {23, 1}, {131, 67}},
    .make_case = transpose_case,
    .hints = {"Dimension 0 is the input's column, and dimension 1 its row. Both need a guard.",
              "An element is at row * (the length of a row) + column.",
              "A row of the output is `rows` long, since it was one of the input's columns."},
});

}  // namespace
}  // namespace cltour::exercise
