#include "ndrange.hpp"

using namespace cltour;

namespace {

void explain(const Report& report, const Item& item) {
  report.say("Item {} is item {} of group {}{}", format_position(along(item, &Axis::global_id)),
             format_position(along(item, &Axis::local_id)),
             format_position(along(item, &Axis::group_id)),
             item.padding ? ". It is padding, so a guard must stop it:" : ":");
  for (cl_uint d = 0; d < item.work_dim; ++d) {
    const Axis& axis = item.axes[d];
    report.say("  dimension {}: global id {} = group {} * local size {} + local id {} + offset {}",
               d, axis.global_id, axis.group_id, axis.local_size, axis.local_id, axis.offset);
  }
}

void say_recording(const Report& report, const Recording& recording) {
  const Launch& launch = recording.launch;
  const Item& first = recording.items[0];
  report.say("\nGlobal size {}, local size {}{}, work-groups {}", format_size(launch.global),
             format_size(along(first, &Axis::local_size)),
             launch.local.empty() ? " (the runtime's choice)" : "",
             format_size(along(first, &Axis::groups)));
  if (const std::size_t padding = recording.items.size() - product(launch.global)) {
    report.say("Rounded up to {}; padding items, shown as dots: {}",
               format_size(along(first, &Axis::global_size)), padding);
  }
  say_grid(report, recording);
  for (const Item& item : recording.items) {
    if (along(item, &Axis::global_id) == launch.explain) explain(report, item);
  }
}

Json recording_json(const Recording& recording) {
  Json items = Json::array();
  for (const Item& item : recording.items) {
    items.push_back({{"global_id", along(item, &Axis::global_id)},
                     {"group_id", along(item, &Axis::group_id)},
                     {"local_id", along(item, &Axis::local_id)},
                     {"padding", item.padding != 0}});
  }
  const Item& first = recording.items[0];
  return {{"work_dim", first.work_dim},
          {"wanted_size", recording.launch.global},
          {"global_size", along(first, &Axis::global_size)},
          {"local_size", along(first, &Axis::local_size)},
          {"num_groups", along(first, &Axis::groups)},
          {"offset", along(first, &Axis::offset)},
          {"items", items}};
}

}  // namespace

int show_recordings(Report& report, const cl::Device& device,
                    const std::vector<Recording>& recordings, const std::string& svg_file) {
  report.show_device(device);
  report.say(
      "Global ids run along the edges, local ids stand in the cells, and each box is a "
      "work-group.");
  std::vector<Verdict> verdicts;
  Json cases = Json::array();
  for (const Recording& recording : recordings) {
    if (recording.verdict.correct) say_recording(report, recording);
    verdicts.push_back(recording.verdict);
    cases.push_back(recording_json(recording));
  }
  draw_grids(recordings, svg_file);
  report.add(cases[0]);
  if (cases.size() > 1) report.add({{"cases", cases}});
  return report.show_verdict(first_wrong(verdicts));
}
