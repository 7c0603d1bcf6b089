#include "picture.hpp"

#include "support/support.hpp"

using namespace cltour;

namespace {

constexpr double cell_width = 62, cell_height = 26, memory_top = 360;

// The nodes that a search passes on its way to `found`.
std::vector<const Node*> path_to(const Node* root, const Node* found) {
  std::vector<const Node*> path = {root};
  while (path.back() != found)
    path.push_back(found->key < path.back()->key ? path.back()->smaller : path.back()->larger);
  return path;
}

std::string_view fill_of(const Node* node, const std::vector<const Node*>& path) {
  return std::ranges::count(path, node) > 0 ? fill_colour(1) : fill_colour(0);
}

// A node's key gives its place from left to right.
void draw_subtree(Svg& svg, const Node* node, double y, const std::vector<const Node*>& path) {
  const auto x_of = [](const Node* one) { return 7.5 * one->key; };
  for (const Node* child : {node->smaller, node->larger}) {
    if (!child) continue;
    svg.arrow({x_of(node), y + cell_height}, {x_of(child), y + 58},
              std::ranges::count(path, child) > 0 ? alarm_ink : faint_ink);
    draw_subtree(svg, child, y + 60, path);
  }
  svg.cell({x_of(node) - 20, y}, 40, cell_height, fill_of(node, path), std::to_string(node->key));
}

void draw_memory(Svg& svg, std::span<const Node> nodes, const std::vector<const Node*>& path) {
  const auto middle_of = [&](const Node* node) {
    return (static_cast<double>(node - nodes.data()) + 0.5) * cell_width;
  };
  for (const Node& node : nodes) {
    svg.cell({middle_of(&node) - cell_width / 2, memory_top}, cell_width, cell_height,
             fill_of(&node, path), std::to_string(node.key));
    svg.text({middle_of(&node), memory_top + cell_height + 12},
             fmt::format("...{:04x}", reinterpret_cast<std::uintptr_t>(&node) & 0xFFFF),
             {.size = 11, .anchor = "middle", .colour = faint_ink});
  }
  for (std::size_t i = 1; i < path.size(); ++i) {
    const double from = middle_of(path[i - 1]) + 8, to = middle_of(path[i]) - 8,
                 y = memory_top - 24;
    svg.line({from, memory_top}, {from, y}, alarm_ink);
    svg.line({from, y}, {to, y}, alarm_ink);
    svg.arrow({to, y}, {to, memory_top - 1}, alarm_ink);
  }
}

}  // namespace

void draw_search(const cl::CommandQueue& queue, const cl::Kernel& kernel, const std::string& file) {
  const std::vector<cl_uint> keys = {50, 24, 76, 12, 88, 37, 63, 5, 95, 69, 44, 30};
  const std::size_t wanted = 10;
  const Shared shared = share(queue, Grain::coarse, keys.size(), 1);
  write_tree(shared, keys, {keys[wanted]});
  enqueue_search(shared, kernel);
  const Node* found = read_answers(shared)[0];
  const bool right = found == &shared.nodes[wanted];

  Svg svg;
  begin_host_access(shared, CL_MAP_READ);
  const std::vector<const Node*> path = path_to(&shared.nodes[0], right ? found : &shared.nodes[0]);
  svg.text({0, 6}, fmt::format("A work-item looks for {} in the host's tree", keys[wanted]),
           title_text);
  draw_subtree(svg, &shared.nodes[0], 36, path);
  svg.text({0, memory_top - 56}, "The same nodes in memory, where both see the same addresses",
           title_text);
  draw_memory(svg, shared.nodes, path);
  end_host_access(shared);
  svg.text({0, svg.bottom() + 24},
           fmt::format("The kernel's answer is {}, which is {}the host's pointer to that node.",
                       fmt::ptr(found), right ? "" : "not "));
  svg.save(file);
}
