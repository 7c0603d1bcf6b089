#include "support/draw/bar_chart.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr double longest_bar = 480, bar_height = 22, bar_gap = 6;

const Field& field_under(const std::string& heading, const TableRow& row) {
  const auto found = std::ranges::find(row, heading, &Field::heading);
  if (found == row.end()) throw std::logic_error("the table has no column " + heading);
  return *found;
}

double number_under(const std::string& heading, const TableRow& row) {
  return field_under(heading, row).value;
}

std::string bar_name(const TableRow& row, const BarChart& chart) {
  std::vector<std::string> words;
  words.reserve(chart.labels.size());
  for (const std::string& heading : chart.labels) words.push_back(field_under(heading, row).text);
  return join(words, ", ");
}

std::string bar_figure(const TableRow& row, const BarChart& chart) {
  const bool wrong = to_json(row)["correct"] == false;
  return field_under(chart.value, row).text + ' ' + chart.unit + (wrong ? " WRONG" : "");
}

}  // namespace

void draw_bar_chart(Svg& svg, const Table& table, const BarChart& chart) {
  double left = 0, largest = 0;
  for (const TableRow& row : table) {
    left = std::max(left, text_width(bar_name(row, chart), TextStyle().size) + 10);
    largest = std::max(largest, number_under(chart.value, row));
  }
  const std::vector<std::string> parts =
      chart.parts.empty() ? std::vector{chart.value} : chart.parts;

  double y = svg.bottom() + 16;
  for (std::size_t i = 0; i < table.size(); ++i, y += bar_height + bar_gap) {
    svg.text({left - 10, y + bar_height / 2}, bar_name(table[i], chart), {.anchor = "end"});
    double x = left;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const double width =
          std::max(1.0, longest_bar * number_under(parts[part], table[i]) / largest);
      svg.box({x, y}, width, bar_height,
              chart.fills.empty() ? fill_colour(part) : chart.fills.at(i));
      x += width;
    }
    svg.text({x + 6, y + bar_height / 2}, bar_figure(table[i], chart));
  }
  for (std::size_t part = 0; part < chart.parts.size(); ++part) {
    svg.cell({left + 140 * static_cast<double>(part), y + 10}, 140, bar_height, fill_colour(part),
             chart.parts[part]);
  }
}

}  // namespace cltour
