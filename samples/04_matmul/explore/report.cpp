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

constexpr double cell = 34;
constexpr std::size_t most_cells = 24;

double cells(std::size_t count) {
  return cell * static_cast<double>(count);
}

// Returns the width drawn.
double draw_run(Svg& svg, double left, const Run& run, const Options& options) {
  const std::size_t cols = std::min(run.global[0], most_cells);
  const std::size_t rows = std::min(run.global[1], most_cells);
  svg.text({left, 8},
           fmt::format("local {}, global {}", format_size(run.local), format_size(run.global)),
           {.bold = true});
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < cols; ++x) {
      const bool inside = x < run.c.cols && y < run.c.rows;
      const Point at{left + cells(x), 26 + cells(y)};
      const std::size_t group = x / run.local[0] + 3 * (y / run.local[1]);
      svg.box(at, cell, cell, inside ? fill_colour(group) : "#ffffff", grey_fill);
      svg.text({at.x + cell / 2, at.y + cell / 2},
               inside || options.no_guard ? std::to_string(y * run.c.cols + x) : "-",
               {.size = 12,
                .anchor = "middle",
                .colour = inside || !options.no_guard ? ink : alarm_ink,
                .bold = options.item == Size{x, y}});
    }
  }
  for (std::size_t y = 0; y < rows; y += run.local[1]) {
    for (std::size_t x = 0; x < cols; x += run.local[0]) {
      svg.frame({left + cells(x), 26 + cells(y)}, cells(std::min(run.local[0], cols - x)),
                cells(std::min(run.local[1], rows - y)));
    }
  }
  return cells(cols);
}

void draw_runs(const std::vector<Run>& runs, const Options& options) {
  Svg svg;
  double left = 0;
  for (const Run& run : runs) left += draw_run(svg, left, run, options) + 36;
  svg.text({0, svg.bottom() + 20},
           "Each cell is a work-item, with the index in C that it writes. White cells are padding.",
           faint_text);
  if (std::max(runs.back().global[0], runs.back().global[1]) > most_cells) {
    svg.text({0, svg.bottom() + 12}, "Only the top left corner of the launch is drawn.",
             faint_text);
  }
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
  draw_runs(runs, options);
  options.operands.save(report, last.c, verdict);
  return report.show_verdict(verdict);
}
