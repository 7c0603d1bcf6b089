#include "ndrange.hpp"

using namespace cltour;

namespace {

void explain(const Item& item) {
  say("Item {} is item {} of group {}{}", format_position(item.along(&Axis::global_id)),
      format_position(item.along(&Axis::local_id)), format_position(item.along(&Axis::group_id)),
      item.padding ? ". It is padding, so a guard must stop it:" : ":");
  for (cl_uint d = 0; d < item.work_dim; ++d) {
    const Axis& axis = item.axes[d];
    say("  dimension {}: global id {} = group {} * local size {} + local id {} + offset {}", d,
        axis.global_id, axis.group_id, axis.local_size, axis.local_id, axis.offset);
  }
}

void say_recording(const Recording& recording) {
  const Launch& launch = recording.launch;
  const Item& first = recording.items[0];
  say("\nGlobal size {}, local size {}{}, work-groups {}", format_size(launch.global),
      format_size(first.along(&Axis::local_size)),
      launch.local.empty() ? " (the runtime's choice)" : "",
      format_size(first.along(&Axis::groups)));
  if (const std::size_t padding = recording.items.size() - product(launch.global)) {
    say("Rounded up to {}; padding items, shown as dots: {}",
        format_size(first.along(&Axis::global_size)), padding);
  }
  say_grid(recording);
  for (const Item& item : recording.items) {
    if (item.along(&Axis::global_id) == launch.explain) explain(item);
  }
}

Json::Object to_json(const Recording& recording) {
  Json::Array items;
  for (const Item& item : recording.items) {
    items.emplace_back(Json::Object{{"global_id", item.along(&Axis::global_id)},
                                    {"group_id", item.along(&Axis::group_id)},
                                    {"local_id", item.along(&Axis::local_id)},
                                    {"padding", item.padding != 0}});
  }
  const Item& first = recording.items[0];
  return {{"work_dim", first.work_dim},
          {"wanted_size", recording.launch.global},
          {"global_size", first.along(&Axis::global_size)},
          {"local_size", first.along(&Axis::local_size)},
          {"num_groups", first.along(&Axis::groups)},
          {"offset", first.along(&Axis::offset)},
          {"items", items}};
}

}  // namespace

int report(const cl::Device& device, const std::vector<Recording>& recordings,
           const Options& options) {
  say_device(device);
  say("Global ids run along the edges, local ids stand in the cells, and each box is a "
      "work-group.");
  std::vector<Verdict> verdicts;
  Json::Array cases;
  for (const Recording& recording : recordings) {
    if (recording.verdict.correct) say_recording(recording);
    verdicts.push_back(recording.verdict);
    cases.emplace_back(to_json(recording));
  }
  draw_grids(recordings, options.svg);
  Json::Object members = to_json(recordings[0]);
  if (cases.size() > 1) members.emplace_back("cases", cases);
  return conclude(device, first_wrong(verdicts), members);
}
