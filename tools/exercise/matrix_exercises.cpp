// A 2-D launch over a matrix.
#include "access_pattern.hpp"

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

Case tiled_transpose_case(const Size& size) {
  Case test = transpose_case(size);
  test.local = {tile_width, tile_width};
  test.arguments.emplace_back(LocalFloats{tile_capacity / product(test.local)});
  test.owner = [rows = size[0]](std::size_t at) {
    return "work-group " + format_position({at / rows / tile_width, at % rows / tile_width});
  };
  return test;
}

const Registration tiled_transpose_exercise({
    .number = 12,
    .name = "tiled_transpose",
    .goal = "coalesce, and avoid bank conflicts",
    .lesson = "11_memory",
    .parameters = {"global const float* in", "global float* out", "uint rows", "uint cols",
                   "local float* tile"},
    // Rows and columns.
    .sizes = {{16, 16}, {32, 32}, {16, 32}, {1, 1}, {13, 13}, {5, 19}, {23, 1}, {131, 67}},
    .make_case = tiled_transpose_case,
    .hints = {"Item (x,y) stores its element at row y, column x of the tile. After a barrier it "
              "takes out the one at row x, column y.",
              "That element belongs to another item, so the write needs its own row, column and "
              "guard. Build them from the group's id, with x running along the output's row.",
              "With rows of 16 floats, a column of the tile lies in one bank. Make the rows a "
              "little longer."},
    .uses_local_memory = true,
    .check_method = check_access_pattern,
});

Case blur_case(const Size& size) {
  const std::size_t rows = size[0];
  const std::size_t cols = size[1];
  const std::vector<float> in = random_floats(rows * cols, 1);
  // A ninth may be written as 0.11111f.
  std::vector<Expected> out(in.size(), {.constant_error = 2e-5}), zero_border = out;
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

const std::vector<std::string> product_parameters = {"global const float* a",
                                                     "global const float* b",
                                                     "global float* c",
                                                     "uint m",
                                                     "uint k",
                                                     "uint n"};

const std::vector<Size> product_sizes = {{8, 8, 8},   {16, 16, 16}, {8, 16, 24}, {16, 8, 8},
                                         {1, 1, 1},   {11, 11, 11}, {5, 19, 3},  {13, 2, 17},
                                         {3, 301, 2}, {67, 301, 43}};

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

const Registration matmul_exercise({
    .number = 3,
    .name = "matmul",
    .goal = "multiply two matrices",
    .lesson = "04_matmul",
    .parameters = product_parameters,
    .sizes = product_sizes,
    .make_case = product_case,
    .hints = {"One work-item computes one element: a row of A times a column of B.",
              "A row of A is k long. A row of B, and of C, is n long.",
              "Add up in a float of your own that starts at 0, and write C once. C does not start "
              "at zero."},
});

const Registration tiled_matmul_exercise({
    .number = 10,
    .name = "tiled_matmul",
    .goal = "multiply with tiles in local memory",
    .lesson = "17_fast_matmul",
    .parameters = product_parameters,
    .sizes = product_sizes,
    .make_case = product_case,
    .hints = {"Declare two local arrays of TILE by TILE. For each tile along k, every item copies "
              "one element of A and one of B.",
              "Copy 0 where the tile hangs over the edge. No item may return early.",
              "One barrier after the copies, and another after the arithmetic."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
