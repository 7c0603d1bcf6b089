// A table as a picture: a bar for each row.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/draw/svg.hpp"
#include "support/report/table.hpp"

namespace cltour {

/// Which of the table's columns to draw, by their headings.
struct BarChart {
  std::vector<std::string> labels;  ///< Together they name a bar.
  std::string value;                ///< Its length, which is also written after it.
  std::string unit;
  std::vector<std::string> parts;       ///< If any, they add up to the value, each in its colour.
  std::vector<std::string_view> fills;  ///< If there are no parts, a colour for each row.
};

/// Draws it below what the picture has so far. A row whose `correct` is false is marked WRONG.
void draw_bar_chart(Svg& svg, const Table& table, const BarChart& chart);

}  // namespace cltour
