// A result that is described once, as a table, as JSON and as a chart; and medians.
#include <regex>

#include "sandbox.hpp"
#include "support/draw/bar_chart.hpp"

namespace {

TableRow timed_row(const std::string& name, const Json& ms, const Verdict& verdict) {
  return {{"name", name, "kernel"},   {"local", Size{4, 2}, "group", ShownAs{"4x2"}},
          {"ms", ms, "ms", "{:.1f}"}, {"", 1000, "items"},
          {"max_error", 0.5},         result_field(verdict)};
}

TEST(Table, PrintsTheFieldsThatHaveHeadings) {
  EXPECT_EQ(format_table({timed_row("{add}", nullptr, {true}), timed_row("求和", 12.34, {false})}),
            "  kernel  group    ms  items  result\n"
            "  {add}   4x2       -   1000  right\n"
            "  求和    4x2    12.3   1000  WRONG\n");
  EXPECT_EQ(format_table({}), "");
}

TEST(Table, GivesJsonTheFieldsThatHaveKeysUnrounded) {
  EXPECT_EQ(to_json(Table{timed_row("add", 12.34, {.correct = true, .conclusive = false})}).dump(),
            R"([{"name":"add","local":[4,2],"ms":12.34,"max_error":0.5,"correct":null}])");
  EXPECT_EQ(to_json(Table()).dump(), "[]");
}

class BarCharts : public Sandbox {
 protected:
  // The width of each bar, from the top.
  std::vector<double> draw(const Table& table, const BarChart& chart) {
    Svg svg;
    draw_bar_chart(svg, table, chart);
    svg.save(path("chart.svg"));
    picture = read("chart.svg");
    const std::regex box(R"re(<rect x=\S+ y=\S+ width="([^"]+)")re");
    std::vector<double> widths;
    for (std::sregex_iterator at(picture.begin(), picture.end(), box), end; at != end; ++at)
      widths.push_back(std::stod((*at)[1]));
    return widths;
  }

  std::string picture;
};

TEST_F(BarCharts, AreToScaleAndMarkAWrongResult) {
  EXPECT_EQ(draw({timed_row("a<b", 2.0, {true}), timed_row("sum", 8.0, {false})},
                 {.labels = {"kernel", "group"}, .value = "ms", .unit = "ms"}),
            (std::vector{120.0, 480.0}));
  for (const char* text : {">a&#60;b, 4x2<", ">2.0 ms<", ">8.0 ms WRONG<"})
    EXPECT_TRUE(contains(picture, text)) << text;
}

TEST_F(BarCharts, StackThePartsOfAValueAndNameThem) {
  const Table table = {{{"", "a", "name"}, {"", 1, "up"}, {"", 3, "down"}, {"", 4, "both"}}};
  const auto widths = draw(table, {.labels = {"name"}, .value = "both", .parts = {"up", "down"}});
  EXPECT_EQ(widths.at(0), 120);
  EXPECT_EQ(widths.at(1), 360);
  EXPECT_TRUE(contains(picture, ">up<") && contains(picture, ">down<"));
}

TEST(Median, LeavesOutTheWarmUpAndIsOneOfTheRuns) {
  using Timed = std::pair<double, char>;
  const std::vector<Timed> runs = {{900, 'w'}, {7, 'a'}, {1, 'b'}, {3, 'c'}};
  std::size_t calls = 0;
  const auto next = [&] { return runs.at(calls++); };
  EXPECT_EQ(median_run(3, next, &Timed::first).second, 'c');
  EXPECT_EQ(calls, 4U);
}

}  // namespace
