// A stencil, and a careful sum.
#include "exercise.hpp"

namespace cltour::exercise {
namespace {

enum class LifeRule { right, dead_border, counts_itself };

std::vector<Expected> next_board(const std::vector<float>& now, std::size_t rows, std::size_t cols,
                                 LifeRule rule) {
  std::vector<Expected> next(now.size());
  for (std::size_t at = 0; at < now.size(); ++at) {
    float neighbours = rule == LifeRule::counts_itself ? 0 : -now[at];
    for (std::size_t i = 0; i < 9; ++i) {
      const std::size_t row = at / cols + i / 3 + rows - 1, col = at % cols + i % 3 + cols - 1;
      if (rule != LifeRule::dead_border || (row / rows == 1 && col / cols == 1))
        neighbours += now[row % rows * cols + col % cols];
    }
    next[at] = exactly(neighbours == 3 || (neighbours == 2 && now[at] == 1));
  }
  return next;
}

Case life_case(const Size& size) {
  const std::size_t rows = size[0], cols = size[1];
  std::vector<float> now = random_floats(rows * cols, 1);
  for (float& cell : now) cell = cell > 0.25F;
  return {
      .name = fmt::format("rows = {}, cols = {}", rows, cols),
      .arguments = {Input(now), Output{}, as_uint(rows), as_uint(cols)},
      .items = {cols, rows},
      .local = {8, 8},
      .expected = next_board(now, rows, cols, LifeRule::right),
      .columns = cols,
      .wrong_answers = {{next_board(now, rows, cols, LifeRule::dead_border),
                         "the board does not wrap around: cells past the border count as dead."},
                        {next_board(now, rows, cols, LifeRule::counts_itself),
                         "a cell counts itself among its neighbours."}}};
}

const Registration life_exercise({
    .name = "life",
    .goal = "read a board through a halo",
    .lesson = "13_stencil",
    .parameters = {"global const float* now", "global float* next", "uint rows", "uint cols"},
    .sizes = {{8, 8}, {16, 16}, {8, 24}, {16, 8}, {3, 3}, {13, 13}, {5, 19}, {131, 67}},
    .make_case = life_case,
    .hints =
        {"The tile is 10 by 10. Its cell (y, x) is the board's cell (top + y - 1, left + x - 1).",
         "There are 100 cells and 64 items. Let item i copy cells i and i + 64.",
         "(row + rows - 1) % rows is the row above. Padding items must copy, and reach the "
         "barrier, too."},
    .uses_local_memory = true,
});

Case row_sums_case(const Size& size) {
  const std::size_t rows = size[0], cols = size[1];
  std::vector<float> in = random_floats(rows * cols, 1);
  std::vector<Expected> sums(rows), plain(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    float running_total = 0;
    for (std::size_t col = 0; col < cols; ++col) {
      // Each tiny number is less than half of the gap between floats near the large one.
      float& number = in[row * cols + col];
      number = col == (cols / 2 + row) % cols ? 5000 + 500 * number : 1.5e-4F + 5e-5F * number;
      sums[row].value = sums[row].magnitude += number;
      running_total += number;
    }
    plain[row] = exactly(running_total);
  }
  return {
      .name = fmt::format("rows = {}, cols = {}", rows, cols),
      .arguments = {Input(in), Output{}, as_uint(rows), as_uint(cols)},
      .items = {rows},
      .local = {16},
      .expected = sums,
      .wrong_answers = {
          {plain, "a plain running total: once it is large, each tiny number is rounded away."}}};
}

const Registration row_sums_exercise({
    .name = "row_sums",
    .goal = "add up without losing tiny terms",
    .lesson = "15_numbers",
    .parameters = {"global const float* in", "global float* sums", "uint rows", "uint cols"},
    .sizes = {{16, 64}, {32, 200}, {1, 1}, {21, 101}, {50, 5003}},
    .make_case = row_sums_case,
    .hints = {"After next = sum + term, the difference next - sum is how much of the term arrived.",
              "What did not arrive is term - (next - sum). Keep that in a second float.",
              "Add it to the next term before that goes into the sum."},
});

}  // namespace
}  // namespace cltour::exercise
