#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case blur_case(const Size& size) {
  const std::size_t rows = size[0];
  const std::size_t cols = size[1];
  const std::vector<float> in = random_floats(rows * cols, 1);
  std::vector<Expected> out(in.size()), zero_border(in.size());
  for (std::size_t at = 0; at < in.size(); ++at) {
    for (std::size_t neighbour = 0; neighbour < 9; ++neighbour) {
      // Counted from 1, so that the row above the first is 0.
      const std::size_t y = at / cols + neighbour / 3;
      const std::size_t x = at % cols + neighbour % 3;
      const std::size_t row = std::clamp<std::size_t>(y, 1, rows);
      const std::size_t col = std::clamp<std::size_t>(x, 1, cols);
      const double term = in[(row - 1) * cols + col - 1] / 9.0;
      out[at].add(term);
      zero_border[at].add(row == y && col == x ? term : 0);
    }
  }
  return {
      .name = fmt::format("rows = {}, cols = {}", rows, cols),
      .arguments = {Input(in), Output{}, as_uint(rows), as_uint(cols)},
      .items = {cols, rows},
      .local = {8, 8},
      .expected = out,
      .columns = cols,
      .wrong_answers = {
          {zero_border, "pixels past the border count as 0, and should repeat the nearest one."}}};
}

const Registration blur_exercise({
    .number = 8,
    .name = "blur",
    .goal = "blur an image, borders included",
    .lesson = "04_matmul",
    .parameters = {"global const float* in", "global float* out", "uint rows", "uint cols"},
    // Rows and columns.
    .sizes = {{8, 8}, {16, 16}, {8, 24}, {16, 8}, {1, 1}, {13, 13}, {5, 19}, {23, 1}, {131, 67}},
    .make_case = blur_case,
    .hints = {"Two small loops, each from -1 to 1, visit the nine pixels.",
              "Use int for the coordinates: an unsigned 0 - 1 is four billion.",
              "clamp(x, 0, last) gives the nearest coordinate inside the image."},
});

}  // namespace
}  // namespace cltour::exercise
