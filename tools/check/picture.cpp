// The commands around each finding: a lane for each queue, in the order of enqueueing.
#include <map>

#include "check.hpp"

namespace cltour::check {
namespace {

constexpr double box_width = 104;
constexpr double box_height = 40;

std::string short_name(const CommandInfo& command) {
  std::string name = command.name();
  for (const std::string_view part : {"clEnqueue", "WithWaitList", "MemObject"}) {
    if (contains(name, part)) name.erase(name.find(part), part.size());
  }
  return display_width(name) > 14 ? shortened(name, 11) : name;
}

// An arrow that leaves one box and enters another from above (side -1) or from below (side 1).
void link(Svg& svg, Point from, Point to, double side, double clearance, std::string_view colour) {
  const bool missing = colour == alarm_ink;
  from.y += side * box_height / 2;
  to.y += side * box_height / 2;
  const double level = side * (std::max(side * from.y, side * to.y) + clearance);
  svg.line(from, {from.x, level}, colour, missing);
  svg.line({from.x, level}, {to.x, level}, colour, missing);
  svg.arrow({to.x, level}, to, colour, missing);
  if (missing)
    svg.text({(from.x + to.x) / 2, level + 11}, "missing",
             {.size = 12, .anchor = "middle", .colour = colour, .bold = true});
}

void draw_finding(Svg& svg, const Diagnosis& finding, double top) {
  svg.text({0, top}, fmt::format("{}: {}", finding.kind, finding.text.what), title_text);
  if (!is_one_of(finding.kind, {"race", "mapped", "unflushed", "foreign"}))  // Not about order.
    return svg.text({0, top + 22},
                    fmt::format("{} at {}", finding.second.name(), finding.second.site));
  std::map<std::int64_t, CommandInfo> commands;
  for (const CommandInfo& command : finding.around) commands[command.number] = command;
  for (const CommandInfo& command : {finding.first, finding.second}) {
    if (!command.call.empty()) commands.try_emplace(command.number, command);
  }

  std::map<std::int64_t, double> lanes;
  std::map<std::int64_t, Point> centres;
  for (const auto& [number, command] : commands) {
    const auto [lane, is_new] =
        lanes.try_emplace(command.queue, top + 60 + 76 * static_cast<double>(lanes.size()));
    if (is_new)
      svg.text({0, lane->second}, command.queue ? fmt::format("queue {}", command.queue) : "host");
    const Point centre{120 + (box_width + 12) * static_cast<double>(centres.size()), lane->second};
    centres[number] = centre;
    const bool involved = number == finding.first.number || number == finding.second.number;
    svg.box({centre.x - box_width / 2, centre.y - box_height / 2}, box_width, box_height,
            involved ? fill_colour(6) : grey_fill, involved ? alarm_ink : faint_ink,
            command.name());
    svg.text({centre.x, centre.y - 8}, number ? fmt::format("#{}", number) : "", centred_text);
    svg.text({centre.x, centre.y + 8}, short_name(command), centred_text);
    for (const std::int64_t awaited : command.waits) {
      if (awaited != 0 && centres.contains(awaited)) {
        link(svg, {centres[awaited].x + 12, centres[awaited].y}, {centre.x - 12, centre.y}, -1, 14,
             ink);
      }
    }
  }
  if (finding.first.call.empty()) return;
  const auto [earlier, later] = std::minmax(finding.first.number, finding.second.number);
  link(svg, centres[earlier], centres[later], 1, 18, alarm_ink);
}

}  // namespace

void draw_findings(const std::vector<Diagnosis>& findings, const std::string& file) {
  constexpr std::size_t most = 10;
  Svg svg;
  for (std::size_t i = 0; i < std::min(findings.size(), most); ++i) {
    draw_finding(svg, findings[i], i == 0 ? 6 : svg.bottom() + 30);
  }
  std::string footnote = findings.empty() ? "No findings." : "Solid arrows are wait lists.";
  if (findings.size() > most)
    footnote += fmt::format(" {} more findings are not drawn.", findings.size() - most);
  svg.text({0, svg.bottom() + 14}, footnote, faint_text);
  svg.save(file);
}

}  // namespace cltour::check
