#include "support/svg.hpp"
#include "work_groups.hpp"

using namespace cltour;

namespace {

// What local memory holds after the loads, and after each round, as the host works it out.
std::vector<Numbers> rounds_of(Numbers row, std::size_t items) {
  row.resize(2 * items);
  std::vector<Numbers> rounds = {row};
  while (row.size() > 1) {
    const std::size_t half = (row.size() + 1) / 2;
    for (std::size_t i = half; i < row.size(); ++i) row[i - half] += row[i];
    row.resize(half);
    rounds.push_back(row);
  }
  return rounds;
}

std::string round_name(std::size_t round) {
  if (round == 0) return "global memory";
  return round == 1 ? "loaded" : "after a barrier";
}

}  // namespace

void draw_tree(const Numbers& numbers, const Options& options) {
  const auto first_group = static_cast<std::ptrdiff_t>(std::min(numbers.size(), 2 * options.local));
  const std::vector<Numbers> rounds =
      rounds_of({numbers.begin(), numbers.begin() + first_group}, options.local);
  const double width = std::min(44.0, 760.0 / static_cast<double>(rounds[0].size()));
  const auto place = [width](std::size_t round, std::size_t i) {
    return Point{120 + width * (static_cast<double>(i) + 0.5),
                 30 + 56 * static_cast<double>(round)};
  };

  say("\nWhat the first group should do:");
  Svg svg;
  svg.text({0, 6},
           fmt::format("A group of {} items adds {} numbers", options.local, rounds[0].size()),
           title_text);
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    const Numbers& row = rounds[round];
    std::string line = fmt::format("  {:15}", round_name(round));
    svg.text({110, place(round, 0).y + 12}, round_name(round), {.anchor = "end"});
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i < 16) line += fmt::format(" {:>4}", row[i]);
      const Point top = place(round, i);
      if (row.size() > 1)
        svg.line({top.x, top.y + 24}, place(round + 1, i % rounds[round + 1].size()));
      svg.box({top.x - width / 2, top.y}, width, 24, fill_colour(round == 0 ? 0 : 1));
      if (width >= 36) svg.text({top.x, top.y + 12}, std::to_string(row[i]), centred_text);
    }
    say("{}{}", line, row.size() > 16 ? fmt::format(" and {} more", row.size() - 16) : "");
  }
  svg.save(options.svg);
}
