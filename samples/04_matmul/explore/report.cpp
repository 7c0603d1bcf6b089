#include "matmul.hpp"

using namespace cltour;

namespace {

bool is_small(const Matrix& matrix) {
  return matrix.rows <= 12 && matrix.cols <= 10;
}

void say_matrix(const Report& report, const char* name, const Matrix& matrix) {
  report.say("\n{} ({}x{})", name, matrix.rows, matrix.cols);
  std::vector<std::vector<std::string>> rows(matrix.rows);
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    const float value = matrix.values[i];
    const bool plain =
        std::abs(value) < 1e6 && (std::abs(value) >= 0.005 || std::abs(value) < 1e-7);
    rows[i / matrix.cols].push_back(plain ? fmt::format("{:.2f}", value)
                                          : fmt::format("{:.2e}", value));
  }
  report.say_text(align_columns(rows, std::string(matrix.cols, 'r')));
}

std::size_t overwritten_sentinels(const Run& run) {
  return std::ranges::count_if(run.sentinels, [](float value) { return !is_poison(value); });
}

void explain_item(const Report& report, const Run& run, const Operands& operands,
                  const Options& options) {
  const std::size_t col = options.item[0];
  const std::size_t row = options.item[1];
  const std::size_t index = row * operands.n() + col;
  report.say("\nItem {} of the {} launch has row {}, column {}, and flat index {} * {} + {} = {}.",
             format_position(options.item), format_size(run.global), row, col, row, operands.n(),
             col, index);
  if (row < operands.m() && col < operands.n()) {
    report.say("The guard lets it pass: row {} of A times column {} of B is {:.6g}.", row, col,
               run.c.at(row, col));
    return;
  }
  const std::string victim =
      index < run.c.values.size()
          ? fmt::format("row {}, column {} of C", index / operands.n(), index % operands.n())
          : "memory past the end of C";
  report.say(
      "It is outside the {}x{} matrix. {} {}.", operands.m(), operands.n(),
      options.no_guard ? "With no guard, it overwrites" : "The guard stops it from overwriting",
      victim);
}

// The memory of C and beyond, a row of C to a line.
void say_damage(const Report& report, const Run& run) {
  const std::size_t n = run.c.cols;
  std::string marks(run.c.values.size(), 'o');
  for (const float sentinel : run.sentinels) marks += is_poison(sentinel) ? '.' : 'X';
  for (std::size_t row = 0; row < run.c.rows; ++row) {
    for (std::size_t index = row * n + n; index < row * n + run.global[0]; ++index) {
      if (index < run.c.values.size()) marks[index] = '2';
    }
  }
  report.say("\nThe memory of C, and the sentinels after it:");
  for (std::size_t start = 0; start < marks.size(); start += n) {
    report.say("  {:>4}  {}", start < run.c.values.size() ? "C" : "past", marks.substr(start, n));
  }
  report.say(
      "  o written once   2 a padding item writes here too   X sentinel overwritten   . intact");
}

constexpr double cell = 30;
constexpr std::size_t most_cells = 24;

double cells(std::size_t count) {
  return cell * static_cast<double>(std::min(count, most_cells));
}

// Draws a matrix with each element's flat index and, if it is small, the same as a flat buffer.
void draw_matrix(Svg& svg, const char* name, const Matrix& matrix, Point corner, double buffer_y,
                 const std::function<std::string_view(std::size_t, std::size_t)>& fill_at) {
  const bool is_short =
      matrix.values.size() <= 32 && std::max(matrix.rows, matrix.cols) <= most_cells;
  if (is_short) svg.text({0, buffer_y + 12}, name, {.bold = true});
  for (std::size_t row = 0; row < std::min(matrix.rows, most_cells); ++row) {
    for (std::size_t col = 0; col < std::min(matrix.cols, most_cells); ++col) {
      const std::size_t index = row * matrix.cols + col;
      const std::string label = std::to_string(index);
      svg.cell({corner.x + cells(col), corner.y + cells(row)}, cell, cell, fill_at(row, col),
               label);
      if (is_short)
        svg.cell({24 + 22 * static_cast<double>(index), buffer_y}, 22, 24, fill_at(row, col),
                 label);
    }
  }
}

// A stands to the left of the launch and B above it, so an item's row and column meet at the item.
void draw_launch(const Run& run, const Operands& operands, const Options& options) {
  if (options.svg.empty()) return;
  const std::size_t x =
      options.item.empty() ? std::min(operands.n(), most_cells) * 2 / 3 : options.item[0];
  const std::size_t y =
      options.item.empty() ? std::min(operands.m(), most_cells) / 2 : options.item[1];
  const Point c{cells(operands.k()) + 40, cells(operands.k()) + 60};
  const double right = c.x + cells(run.global[0]), bottom = c.y + cells(run.global[1]);
  Svg svg;
  svg.text({0, c.y - 12}, "A", title_text);
  svg.text({c.x - 20, 30}, "B", title_text);
  svg.text({c.x, c.y - 12}, "C", title_text);
  svg.box(c, right - c.x, bottom - c.y, grey_fill);
  svg.text({0, bottom + 30}, "Each number is an element's place in its buffer.");
  const auto fill_if = [](bool chosen, int colour) {
    return chosen ? fill_colour(colour) : "#fff";
  };
  draw_matrix(svg, "A", operands.a, {0, c.y}, bottom + 48,
              [&](std::size_t row, std::size_t) { return fill_if(row == y, 0); });
  draw_matrix(svg, "B", operands.b, {c.x, 20}, bottom + 80,
              [&](std::size_t, std::size_t col) { return fill_if(col == x, 1); });
  draw_matrix(svg, "C", run.c, c, bottom + 112,
              [&](std::size_t row, std::size_t col) { return fill_if(row == y && col == x, 2); });
  for (std::size_t row = 0; row < std::min(run.global[1], most_cells); row += run.local[1]) {
    for (std::size_t col = 0; col < std::min(run.global[0], most_cells); col += run.local[0]) {
      svg.frame({c.x + cells(col), c.y + cells(row)}, cells(col + run.local[0]) - cells(col),
                cells(row + run.local[1]) - cells(row));
    }
  }
  const Point item{c.x + cells(x) + cell / 2, c.y + cells(y) + cell / 2};
  svg.arrow({c.x - 36, item.y}, {c.x - 4, item.y});
  svg.arrow({item.x, c.y - 36}, {item.x, c.y - 4});
  double line_y = c.y - 10;
  for (const std::string& line :
       {fmt::format("The launch is {}, in groups of {}.", format_size(run.global),
                    format_size(run.local)),
        fmt::format("Item ({0},{1}) takes row {1} and column {0}.", x, y),
        std::string(std::max({run.global[0], run.global[1], operands.k()}) > most_cells
                        ? "Only the top left corners are drawn."
                        : "Grey items are padding.")})
    svg.text({right + 16, line_y += 20}, line);
  svg.save(options.svg);
}

}  // namespace

int show_runs(Report& report, const cl::Device& device, const Operands& operands,
              const std::vector<Run>& runs, const Options& options) {
  report.show_device(device);
  const Run& last = runs.back();
  const bool small = is_small(operands.a) && is_small(operands.b);
  if (small) {
    say_matrix(report, "A", operands.a);
    say_matrix(report, "B", operands.b);
    say_matrix(report, "C = A B", last.c);
  } else {
    report.say("C = A B, where A is {}x{} and B is {}x{}", operands.m(), operands.k(), operands.k(),
               operands.n());
  }

  Table table;
  std::vector<Verdict> verdicts;
  for (const Run& run : runs) {
    ProductCheck check = check_product(operands, run.c);
    const std::size_t overwritten = overwritten_sentinels(run);
    if (overwritten > 0) {
      check.verdict = {
          false,
          fmt::format("the kernel overwrote {} sentinels past the end of C; {}{}", overwritten,
                      check.verdict.correct ? "by luck, " : "", check.verdict.text)};
    }
    const std::size_t padding = product(run.global) - run.c.values.size();
    if (options.no_guard) {
      check.verdict = verdict_on_mistake(
          check.verdict, padding == 0 ? "the groups fit C exactly, so there are no padding items"
                                      : "the padding items wrote nothing past the end of C");
    }
    verdicts.push_back(check.verdict);
    table.push_back({{"local", run.local, "local", ShownAs{format_size(run.local)}},
                     {"global", run.global, "global", ShownAs{format_size(run.global)}},
                     {"", product(run.global) / product(run.local), "groups"},
                     {"padding_items", padding, "padding items"},
                     {"kernel_ms", run.kernel_ms, "kernel ms", "{:.4f}"},
                     {"overwritten_sentinels", overwritten},
                     {"max_error", check.max_error},
                     result_field(check.verdict)});
  }
  report.say("");
  report.add({{"m", operands.m()}, {"k", operands.k()}, {"n", operands.n()}});
  report.show_table("runs", table);
  if (!options.item.empty()) explain_item(report, last, operands, options);
  if (options.no_guard && small && last.global[1] <= 32) say_damage(report, last);

  const Verdict verdict = first_wrong(verdicts);
  draw_launch(last, operands, options);
  options.operands.save(report, last.c, verdict);
  return report.show_verdict(verdict);
}
