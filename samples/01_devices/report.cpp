#include "devices.hpp"
#include "support/svg.hpp"

using namespace cltour;

namespace {

std::string memory_text(cl_ulong bytes) {
  return format_bytes(static_cast<double>(bytes));
}

Table rows_of(const DeviceFacts& device) {
  // Some drivers append a long build description to the version.
  const std::string version = device.version.substr(0, device.version.find(' ', 7));
  return {{"version", fmt::format("{}; kernels in {}", version, trim(device.c_version))},
          {"compute units", std::to_string(device.compute_units)},
          {"work-group", fmt::format("up to {} items; by dimension, up to {}",
                                     device.max_group_size, format_size(device.max_item_sizes))},
          {"global memory", fmt::format("{}; up to {} a buffer", memory_text(device.global_memory),
                                        memory_text(device.largest_buffer))},
          {"local memory", memory_text(device.local_memory) + " a work-group"},
          {"out-of-order queues", device.out_of_order ? "yes" : "no"}};
}

Json to_json(std::size_t index, const DeviceFacts& device) {
  return Json::Object{{"index", index},
                      {"name", device.name},
                      {"type", device.kind},
                      {"platform", device.platform},
                      {"version", device.version},
                      {"opencl_c_version", device.c_version},
                      {"compute_units", device.compute_units},
                      {"max_work_group_size", device.max_group_size},
                      {"max_work_item_sizes", device.max_item_sizes},
                      {"global_memory_bytes", device.global_memory},
                      {"max_buffer_bytes", device.largest_buffer},
                      {"local_memory_bytes", device.local_memory},
                      {"out_of_order", device.out_of_order},
                      {"selected", device.selected}};
}

void draw(const std::vector<DeviceFacts>& devices, const std::string& file) {
  Svg svg;
  const double middle = 65 * static_cast<double>(devices.size());
  svg.box({0, middle - 25}, 110, 40, grey_fill);
  svg.text({55, middle - 5}, "your program", centred_text);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const double top = 130 * static_cast<double>(i);
    svg.arrow({110, middle - 5}, {150, top + 60});
    svg.box({150, top + 34}, 210, 52, fill_colour(0));
    svg.text({255, top + 50}, "platform (a driver)", centred_text);
    svg.text({255, top + 70}, devices[i].platform, centred_text);
    svg.arrow({360, top + 60}, {400, top + 60});
    const std::string title = fmt::format("{}: {} ({})", i, devices[i].name, devices[i].kind);
    svg.box({400, top}, std::max(440.0, text_width(title, 14) + 24), 120, fill_colour(1));
    svg.text({412, top + 16}, title, {.bold = true});
    const Table rows = rows_of(devices[i]);
    for (std::size_t row = 1; row < rows.size(); ++row) {
      const double y = top + 20 + 17 * static_cast<double>(row);
      svg.text({412, y}, rows[row][0] + ": " + rows[row][1], {.size = 12});
    }
  }
  svg.save(file);
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-devices", "Lists the OpenCL devices and their limits.",
                           {"cltour-devices", "cltour-devices --device gpu --json"});
  command_line.common(options, Draws::picture);
  command_line.text("--system-root", "DIR", options.system_root,
                    "Look for sys, dev and etc here, not in /");
  command_line.parse(argc, argv);
  return options;
}

void report(const std::vector<DeviceFacts>& devices, const std::vector<std::string>& problems,
            const CommonOptions& options) {
  Json::Array entries;
  std::string selected;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (i == 0 || devices[i].platform != devices[i - 1].platform) {
      say("Platform: {}", devices[i].platform);
    }
    say("Device {}: {} ({})", i, devices[i].name, devices[i].kind);
    say_table(rows_of(devices[i]), "ll");
    say("");
    if (devices[i].selected) selected = devices[i].name;
    entries.push_back(to_json(i, devices[i]));
  }
  for (const std::string& problem : problems) say_wrapped(problem, "Problem: ");
  say("{} device{}; the samples use {}{}", devices.size(), devices.size() == 1 ? "" : "s", selected,
      problems.empty() ? "" : fmt::format("; cltour-devices found {} problem(s)", problems.size()));
  draw(devices, options.svg);
  print_json(Json::Object{{"device", selected}, {"devices", entries}, {"problems", problems}});
}
