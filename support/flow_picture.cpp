#include "support/flow_picture.hpp"

#include <algorithm>
#include <map>

#include "support/svg.hpp"

namespace cltour {

void draw_flow(const std::vector<FlowStage>& stages, const std::string& file) {
  Svg svg;
  std::map<std::string, std::size_t> colours;
  double x = 0;
  for (const FlowStage& stage : stages) {
    if (x > 0) {
      const double length = text_width(stage.reached_by, 12) + 30;
      svg.arrow({x, 32}, {x + length, 32});
      svg.text({x + length / 2 - 2, 18}, stage.reached_by, centred_text);
      x += length;
    }
    const double width = std::max(text_width(stage.what, 12), text_width(stage.place, 13)) + 24;
    const std::size_t colour = colours.try_emplace(stage.place, colours.size()).first->second;
    svg.box({x, 0}, width, 64, fill_colour(colour));
    svg.text({x + width / 2, 20}, stage.place, {.anchor = "middle", .bold = true});
    svg.text({x + width / 2, 44}, stage.what, centred_text);
    x += width;
  }
  svg.save(file);
}

}  // namespace cltour
