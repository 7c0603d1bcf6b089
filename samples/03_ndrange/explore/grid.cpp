// The grid of work-items, in the terminal and as SVG. Dimension 0 runs across and 1 runs down.
#include "grid.hpp"

using namespace cltour;

namespace {

// One plane of the launch: all of a 1-D or a 2-D one.
struct Plane {
  const Recording& recording;
  std::size_t z = 0;

  const Axis& axis(std::size_t d) const { return recording.items[0].axes[d]; }
  const Item& at(std::size_t x, std::size_t y) const {
    return recording.items[(z * axis(1).global_size + y) * axis(0).global_size + x];
  }
  bool is_explained(const Item& item) const {
    return along(item, &Axis::global_id) == recording.launch.explain;
  }
  std::string name() const {
    const Axis& depth = at(0, 0).axes[2];
    return fmt::format("Dimension 2: global id {}, group {}, local id {}", depth.global_id,
                       depth.group_id, depth.local_id);
  }
};

std::string local_label(const Item& item) {
  const std::string x = std::to_string(item.axes[0].local_id);
  return item.work_dim == 1 ? x : fmt::format("{},{}", x, item.axes[1].local_id);
}

std::string cell_text(const Plane& plane, const Item& item) {
  const std::string label = item.padding ? "." : local_label(item);
  return plane.is_explained(item) ? fmt::format("[{}]", label) : fmt::format("{} ", label);
}

void say_plane(const Report& report, const Plane& plane) {
  const Axis& across = plane.axis(0);
  const Axis& down = plane.axis(1);
  const Item& last = plane.recording.items.back();
  const std::size_t width =
      std::max(local_label(last).size(), std::to_string(last.axes[0].global_id).size()) + 2;
  const std::size_t margin = std::to_string(last.axes[1].global_id).size() + 2;
  const std::size_t columns = std::min<std::size_t>(across.global_size, 84 / width);
  const std::size_t rows = std::min<std::size_t>(down.global_size, 32);

  // A line of cells, with `edge` between work-groups.
  const auto line = [&](const std::string& start, char edge, const auto& cell) {
    std::string text = fmt::format("{:>{}} {}", start, margin, edge);
    for (std::size_t x = 0; x < columns; ++x) {
      text += fmt::format("{:>{}}", cell(x), width);
      if ((x + 1) % across.local_size == 0) text += edge;
    }
    report.say("{}", text.substr(0, text.find_last_not_of(' ') + 1));
  };
  const auto rule = [&] { line("", '+', [&](std::size_t) { return std::string(width, '-'); }); };

  line("", ' ', [&](std::size_t x) { return fmt::format("{} ", across.offset + x); });
  rule();
  for (std::size_t y = 0; y < rows; ++y) {
    line(last.work_dim > 1 ? std::to_string(down.offset + y) : "", '|',
         [&](std::size_t x) { return cell_text(plane, plane.at(x, y)); });
    if ((y + 1) % down.local_size == 0) rule();
  }
  if (columns < across.global_size || rows < down.global_size) {
    report.say("  Only the first {}x{} items are shown; --svg and --json have all.", columns, rows);
  }
}

void draw_plane(Svg& svg, const Plane& plane) {
  const Axis& across = plane.axis(0);
  const Axis& down = plane.axis(1);
  const Item& last = plane.recording.items.back();
  const double width = std::max({38.0, text_width(local_label(last), 12) + 8,
                                 text_width(std::to_string(last.axes[0].global_id), 12) + 8});
  constexpr double height = 26;
  const Point origin{text_width(std::to_string(last.axes[1].global_id), 12) + 12,
                     svg.bottom() + 26};
  const auto corner = [&](cl_uint x, cl_uint y) {
    return Point{origin.x + x * width, origin.y + y * height};
  };
  const TextStyle id_style{.size = 12, .anchor = "middle", .colour = faint_ink};

  for (cl_uint y = 0; y < down.global_size; ++y) {
    for (cl_uint x = 0; x < across.global_size; ++x) {
      const Item& item = plane.at(x, y);
      const Point at = corner(x, y);
      const Point centre{at.x + width / 2, at.y + height / 2};
      const std::size_t colour = item.axes[0].group_id + 3 * item.axes[1].group_id;
      const bool explained = plane.is_explained(item);
      const std::string_view fill = item.padding ? "#ffffff" : fill_colour(colour);
      svg.box(at, width, height, explained ? ink : fill, grey_fill);
      svg.text(centre, item.padding ? "pad" : local_label(item),
               {.size = 12, .anchor = "middle", .colour = explained ? "#ffffff" : ink});
      if (y == 0) svg.text({centre.x, at.y - 10}, std::to_string(across.offset + x), id_style);
      if (x == 0 && item.work_dim > 1) {
        svg.text({origin.x / 2, centre.y}, std::to_string(down.offset + y), id_style);
      }
    }
  }
  for (cl_uint y = 0; y < down.global_size; y += down.local_size) {
    for (cl_uint x = 0; x < across.global_size; x += across.local_size) {
      svg.frame(corner(x, y), width * across.local_size, height * down.local_size);
    }
  }
}

}  // namespace

void say_grid(const Report& report, const Recording& recording) {
  constexpr std::size_t most_planes = 8;
  const std::size_t planes = recording.items[0].axes[2].global_size;
  for (std::size_t z = 0; z < std::min(planes, most_planes); ++z) {
    const Plane plane{recording, z};
    if (recording.launch.global.size() == 3) report.say("  {}", plane.name());
    say_plane(report, plane);
  }
  if (planes > most_planes)
    report.say("  {} more planes follow; --svg has all.", planes - most_planes);
}

void draw_grids(const std::vector<Recording>& recordings, const std::string& file) {
  Svg svg;
  svg.text({0, 6}, "Global ids along the edges, local ids in the cells, a frame around each group",
           faint_text);
  for (const Recording& recording : recordings) {
    const Item& first = recording.items[0];
    svg.text({0, svg.bottom() + 24},
             fmt::format("{} work-items in groups of {}", format_size(recording.launch.global),
                         format_size(along(first, &Axis::local_size))),
             title_text);
    for (std::size_t z = 0; z < first.axes[2].global_size; ++z) {
      const Plane plane{recording, z};
      if (first.work_dim == 3) svg.text({0, svg.bottom() + 16}, plane.name());
      draw_plane(svg, plane);
    }
  }
  svg.save(file);
}
