#include "features.hpp"
#include "idle_hardware.hpp"
#include "lesson.hpp"

using namespace cltour;

namespace {

Json device_json(std::size_t index, const cl::Device& device, bool selected) {
  Json features = Json::object();
  for (const Feature& feature : features_of(device)) features[feature.key] = feature.present;
  return {{"index", index},
          {"name", device_name(device)},
          {"type", device_kind(device)},
          {"platform", platform_name(device)},
          {"version", device.getInfo<CL_DEVICE_VERSION>()},
          {"opencl_c_version", device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()},
          {"newest_opencl_c_version", newest_language(device)},
          {"compute_units", device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()},
          {"max_work_group_size", device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()},
          {"max_work_item_sizes", device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()},
          {"global_memory_bytes", device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()},
          {"max_buffer_bytes", device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()},
          {"local_memory_bytes", device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()},
          {"out_of_order", supports_out_of_order(device)},
          {"features", features},
          {"extensions", extensions_of(device)},
          {"selected", selected}};
}

void say_facts(const Report& report, const cl::Device& device) {
  const auto facts = facts_about(device);
  report.say_text(align_columns(facts, "ll"));
  std::size_t width = 0;
  for (const auto& fact : facts) width = std::max(width, fact[0].size());
  const auto say_list = [&](const char* label, const std::vector<std::string>& names) {
    report.say_wrapped(names.empty() ? "none" : join(names, ", "),
                       fmt::format("  {:{}}  ", label, width));
  };
  std::vector<std::string> present, absent;
  for (const Feature& feature : features_of(device))
    (feature.present ? present : absent).emplace_back(feature.name);
  say_list("features", present);
  say_list("features it lacks", absent);
  say_list("extensions", extensions_of(device));
}

// A square for each compute unit, above the memory that they all share.
void draw_device(Svg& svg, const cl::Device& device) {
  constexpr cl_uint across = 22;
  const cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const double top = svg.bottom() + 10;
  svg.text({0, top}, fmt::format("{}: {} compute units", device_name(device), units), title_text);
  for (cl_uint unit = 0; unit < units; ++unit) {
    const cl_uint row = unit / across;
    const Point corner{30.0 * (unit % across), top + 18 + 36.0 * row};
    svg.box(corner, 25, 22, fill_colour(1));
    svg.box({corner.x, corner.y + 22}, 25, 8, fill_colour(2));
  }
  svg.cell({0, svg.bottom() + 8}, 30 * across - 5, 30, fill_colour(0),
           format_bytes(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()) + " of global memory");
  svg.text({0, svg.bottom() + 12},
           "Orange: a compute unit. Green: its local memory, " +
               format_bytes(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()) + " for a work-group.",
           faint_text);
  svg.text({0, svg.bottom() + 12}, "");
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::string system_root = "/";
  CommandLine command_line("cltour-devices",
                           "Lists the OpenCL devices, their limits and their features.",
                           {"cltour-devices", "cltour-devices --device gpu --json"});
  command_line.common(options, Draws::picture);
  command_line.text("--system-root", "DIR", system_root,
                    "Look for sys, dev and etc here, not in /");
  command_line.hide("--system-root");  // The tests make up other machines with it.
  command_line.parse(argc, argv);

  // PoCL makes everything work, so a GPU can lie idle unnoticed.
  const Discovery usable = discover();
  std::vector<std::string> problems = broken_drivers(system_root);
  std::ranges::copy(idle_gpus(system_root, usable.devices), std::back_inserter(problems));
  if (usable.devices.empty()) std::ranges::for_each(problems, note);
  std::ranges::copy(usable.problems, std::back_inserter(problems));
  const cl::Device selected = select_device(options.device);

  Svg svg;
  Json entries = Json::array();
  for (const cl::Device& device : find_devices()) {
    // Its number is the one that --device takes.
    const auto place =
        std::ranges::find(usable.devices, device(), [](const auto& one) { return one(); });
    if (place == usable.devices.end()) continue;
    const std::size_t index = place - usable.devices.begin();
    report.say("Device {}: {} ({})", index, device_name(device), device_kind(device));
    say_facts(report, device);
    report.say("");
    entries.push_back(device_json(index, device, device() == selected()));
    draw_device(svg, device);
  }
  for (const std::string& problem : problems) report.say_wrapped(problem, "Problem: ");
  report.say(
      "{}; the samples use {}{}", counted(entries.size(), "device"), device_name(selected),
      problems.empty() ? "" : fmt::format("; cltour-devices found {} problem(s)", problems.size()));
  svg.save(options.svg);
  report.add({{"device", device_name(selected)}, {"devices", entries}, {"problems", problems}});
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
