#include "grid.hpp"

using namespace cltour;

namespace {

constexpr std::size_t most_items = 16384;

void check_dimensions(const char* flag, const Size& given, const Size& global) {
  if (given.empty() || given.size() == global.size()) return;
  throw bad_input(
      "{} {} is {}-D, but the global size {} is {}-D: give one number for each dimension", flag,
      format_size(given), given.size(), format_size(global), global.size());
}

struct Options : CommonOptions {
  std::vector<Launch> launches;
  bool are_examples = false;
};

Options parse_options(int argc, char** argv) {
  Options options;
  Launch given;
  CommandLine command_line("cltour-ndrange", "Draws the work-items and work-groups of a launch.",
                           {"cltour-ndrange", "cltour-ndrange --global 10x6 --local 4x4 --item 9,5",
                            "cltour-ndrange --global 8 --local 4 --offset 100"});
  command_line.common(options, Draws::picture);
  command_line.size("--global", given.global, "Work-items wanted: 16, 12x12 or 8x4x2");
  command_line.size("--local", given.local,
                    "Work-items in a group (default: the runtime's choice)");
  command_line.position("--offset", given.offset, "The first global id (default: zeros)");
  command_line.position("--item", given.explain, "Explain the item with this global id");
  command_line.parse(argc, argv);

  if (!given.global.empty()) {
    options.launches = {given};
  } else if (!given.local.empty() || !given.offset.empty()) {
    throw bad_input("--local and --offset need a global size: add --global");
  } else {
    options.are_examples = true;
    options.launches = {{{16}, {8}, {}, {11}}, {{12, 12}, {4, 4}, {}, {6, 5}}};
    if (!given.explain.empty()) {
      options.launches = {options.launches[given.explain.size() == 1 ? 0 : 1]};
      options.launches[0].explain = given.explain;
    }
  }
  for (const Launch& launch : options.launches) {
    check_dimensions("--local", launch.local, launch.global);
    check_dimensions("--offset", launch.offset, launch.global);
    check_dimensions("--item", launch.explain, launch.global);
  }
  return options;
}

void check_launch(const Launch& launch) {
  const Size padded = round_up(launch.global, launch.local);
  if (product(padded) > most_items) {
    throw bad_input("a launch of {} is past the limit of {} work-items that can be drawn",
                    format_size(padded), most_items);
  }
  for (std::size_t d = 0; d < padded.size(); ++d) {
    const std::size_t first = launch.offset.empty() ? 0 : launch.offset[d];
    const std::size_t last = first + padded[d] - 1;
    if (last > max_extent) {
      throw bad_input(
          "ids in dimension {} would reach {}, past the limit of {}: use a smaller offset", d, last,
          max_extent);
    }
    if (!launch.explain.empty() && (launch.explain[d] < first || launch.explain[d] > last)) {
      throw bad_input("there is no item {}: ids in dimension {} run from {} to {}",
                      format_position(launch.explain), d, first, last);
    }
  }
}

cl_uint entry_or(const Size& size, std::size_t d, std::size_t otherwise) {
  return static_cast<cl_uint>(d < size.size() ? size[d] : otherwise);
}

// Works out on the host what each item should have been told.
Verdict check_items(const Launch& launch, const std::vector<Item>& items) {
  const Size padded = round_up(launch.global, launch.local);
  const Size local = launch.local.empty() ? along(items[0], &Axis::local_size) : launch.local;

  for (std::size_t slot = 0; slot < items.size(); ++slot) {
    const Item& item = items[slot];
    bool right = item.work_dim == padded.size();
    bool padding = false;
    auto rest = static_cast<cl_uint>(slot);
    for (std::size_t d = 0; d < 3; ++d) {
      const cl_uint size = entry_or(padded, d, 1);
      const cl_uint group = std::max(entry_or(local, d, 1), 1U);
      const cl_uint offset = entry_or(launch.offset, d, 0);
      const cl_uint position = rest % size;
      rest /= size;
      const Axis expected{.global_id = offset + position,
                          .global_size = size,
                          .offset = offset,
                          .group_id = position / group,
                          .groups = size / group,
                          .local_id = position % group,
                          .local_size = group};
      right = right && size % group == 0 && item.axes[d] == expected;
      padding = padding || position >= entry_or(launch.global, d, 1);
    }
    if (right && (item.padding != 0) == padding) continue;
    return {false, fmt::format("record {} of the launch of {} {}", slot, format_size(padded),
                               item.work_dim == 0 ? "was never written"
                                                  : "does not hold the ids that the host expects")};
  }
  return {true, "every work-item's ids and sizes are what the host expects"};
}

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

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = build_program(context, options.kernel("ndrange.cl"));

  std::vector<Recording> recordings;
  const cl::Kernel kernel = make_kernel(program, "record");
  for (Launch launch : options.launches) {
    if (options.are_examples)
      launch.local = to_size(fitting_group(kernel, device, to_range(launch.local)));
    check_local_size(launch.local, device, kernel);
    check_launch(launch);
    recordings.push_back({launch, record_ids(context, queue, program, to_range(launch.offset),
                                             to_range(launch.global), to_range(launch.local))});
  }

  report.show_device(device);
  report.say(
      "Global ids run along the edges, local ids stand in the cells, and each box is a "
      "work-group.");
  std::vector<Verdict> verdicts;
  std::vector<Recording> right;  // Wrong ids would make no grid.
  Json cases = Json::array();
  for (const Recording& recording : recordings) {
    cases.push_back(recording_json(recording));
    verdicts.push_back(check_items(recording.launch, recording.items));
    if (!verdicts.back().correct) continue;
    say_recording(report, recording);
    right.push_back(recording);
  }
  if (!options.svg.empty()) draw_grids(right, options.svg);
  report.add(cases[0]);
  if (cases.size() > 1) report.add({{"cases", cases}});
  return report.show_verdict(first_wrong(verdicts));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
