// The profile as text and as JSON.
#include <fmt/ranges.h>

#include "profile.hpp"

namespace cltour::trace {
namespace {

// So that the text fits a screen. The JSON has them all.
constexpr std::size_t most_kernel_rows = 8, most_blocked_rows = 4;

struct Part {
  const char *key, *label;
  std::optional<double> ms;  ///< None if the device's times are not known.
};

std::vector<Part> parts_of_the_run(const Profile& profile) {
  const auto if_known = [&](double ms) {
    return profile.has_device_times() ? std::optional(ms) : std::nullopt;
  };
  double idle_ms = profile.wall_ms;
  for (const double ms : profile.activity_ms) idle_ms -= ms;
  return {{"set_up_ms", "set-up", profile.ms_of(Activity::set_up)},
          {"building_ms", "building", profile.ms_of(Activity::building)},
          {"kernels_ms", "kernels", if_known(profile.ms_of(Activity::kernels))},
          {"transfers_ms", "transfers", if_known(profile.ms_of(Activity::transfers))},
          {"idle_ms", profile.unfinished + profile.dummies > 0 ? "idle or untimed" : "idle device",
           if_known(std::max(idle_ms, 0.0))}};
}

struct Blocked {
  std::string call, site;
  std::int64_t calls = 0;
  double ms = 0;
};

// Several paths through the program may end at one line.
std::vector<Blocked> where_blocked(const Profile& profile) {
  std::map<std::pair<std::string, std::string>, Blocked> by_line;
  for (const NamedPlace& place : profile.places) {
    if (place.activity != Activity::waiting) continue;
    const std::string site = place.site();
    Blocked& blocked =
        by_line.try_emplace({place.call, site}, Blocked{place.call, site}).first->second;
    blocked.calls += place.calls;
    blocked.ms += in_ms(place.host_ns);
  }
  std::vector<Blocked> lines;
  lines.reserve(by_line.size());
  for (const auto& [line, blocked] : by_line) lines.push_back(blocked);
  std::ranges::stable_sort(lines, std::greater(), &Blocked::ms);
  return lines;
}

// A map may hand over memory where it lies, and then no rate is true.
Json gigabytes_a_second(const std::string& kind, const TransferTotal& total) {
  const double rate = static_cast<double>(total.timed_bytes) / total.total_ms / 1e6;
  const bool may_not_copy = kind.ends_with("map") || kind == "migrate" || kind == "create";
  return total.total_ms > 0 && rate > 0 && (!may_not_copy || rate < 200) ? Json(rate) : Json();
}

Json if_timed(const auto& total, double ms) {
  return total.timed > 0 ? Json(ms) : Json();
}

Field size_field(const char* name, const std::array<std::uint64_t, 3>& size,
                 const char* mark = "") {
  const Json value =
      size[0] == 0 ? Json() : Json(std::vector(size.begin(), std::ranges::find(size, 0U)));
  return {name, value, name, ShownAs{format_size(size) + mark}};
}

TableRow kernel_row(const std::string& name, const KernelTotal& total,
                    const std::string& label = {}) {
  const Kernel& kernel = total.record;
  return {{"name", name, "kernel", ShownAs{label}},
          {"launches", total.launches, "launches"},
          {"total_ms", if_timed(total, total.total_ms), "total, ms", "{:.3f}"},
          {"median_ms", if_timed(total, total.median_ms()), "median, ms", "{:.3f}"},
          size_field("global", kernel.shape.global, kernel.shapes_vary ? "*" : ""),
          size_field("local", kernel.shape.local),
          {"sizes_vary", kernel.shapes_vary},
          {"private_bytes", kernel.private_bytes, "private, B"},
          {"local_bytes", kernel.local_bytes, "local, B"}};
}

Table transfers_table(const Profile& profile) {
  Table table;
  for (const auto& [kind, total] : profile.transfers) {
    table.push_back({{"kind", kind, "transfer"},
                     {"count", total.count, "count"},
                     {"bytes", total.bytes, "bytes", ShownAs{format_bytes(total.bytes)}},
                     {"total_ms", if_timed(total, total.total_ms), "total, ms", "{:.3f}"},
                     {"gb_per_s", gigabytes_a_second(kind, total), "GB/s", "{:.2f}"}});
  }
  return table;
}

TableRow blocked_row(const Blocked& blocked) {
  return {{"call", blocked.call, "the host blocked in"},
          {"calls", blocked.calls, "calls"},
          {"total_ms", blocked.ms, "total, ms", "{:.3f}"},
          {"site", blocked.site, "at"}};
}

std::string as_paragraph(const Table& table) {
  return table.empty() ? "" : '\n' + format_table(table);
}

std::string format_parts(const Profile& profile) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, label, ms] : parts_of_the_run(profile)) {
    if (!ms) continue;
    const double share = *ms / profile.wall_ms;
    rows.push_back({label, fmt::format("{:.1f} ms", *ms), fmt::format("{:.0f}%", 100 * share),
                    std::string(std::lround(50 * share), '#')});
  }
  return align_columns(rows, "lrrl");
}

std::string format_kernels(const Profile& profile) {
  std::multimap<double, TableRow, std::greater<>> by_time;
  for (const auto& [name, by_device] : profile.kernels) {
    for (const auto& [device, total] : by_device) {
      by_time.emplace(total.total_ms,
                      kernel_row(name, total, shortened(name, 28) + profile.device_mark(device)));
    }
  }
  Table table;
  double rest_ms = 0;
  for (const auto& [ms, row] : by_time) {
    if (table.size() < most_kernel_rows)
      table.push_back(row);
    else
      rest_ms += ms;
  }
  std::string text = as_paragraph(table);
  if (by_time.size() > most_kernel_rows) {
    text +=
        fmt::format("  and {} more{}, which --report lists\n", by_time.size() - most_kernel_rows,
                    profile.has_device_times() ? fmt::format(" ({:.3f} ms)", rest_ms) : "");
  }
  if (std::ranges::any_of(table,
                          [](const TableRow& row) { return to_json(row)["sizes_vary"] == true; }))
    text += "  * The sizes vary. These are the longest launch's.\n";
  if (!table.empty() && profile.has_device_times()) {
    text += fmt::format(
        "  To see inside the longest: cltour-trace --capture {} DIR -- ..., then cltour-run DIR\n",
        shell_word(to_json(table[0])["name"]));
  }
  return text;
}

std::string format_blocked(const Profile& profile) {
  Table table;
  for (const Blocked& blocked : where_blocked(profile)) {
    if (table.size() == most_blocked_rows ||
        (!table.empty() && blocked.ms < profile.wall_ms / 1000))
      break;
    table.push_back(blocked_row(blocked));
  }
  return as_paragraph(table);
}

std::string format_advice(const Advice& advice, double wall_ms) {
  return fmt::format("\nAdvice ({}): it could save up to {:.0f}% of the run.\n", advice.kind,
                     100 * advice.saves_ms / wall_ms) +
         wrap(advice.what, "  Seen: ") +
         fmt::format("  At:   {}, in {}\n", advice.site, advice.call) +
         wrap(fmt::format("{} See {}", advice.fix, advice.lesson), "  Try:  ");
}

Json kernels_json(const Profile& profile) {
  std::multimap<double, Json, std::greater<>> by_time;
  for (const auto& [name, by_device] : profile.kernels) {
    KernelTotal all;
    Json devices = Json::array();
    for (const auto& [device, total] : by_device) {
      all.add(total);
      devices.push_back(to_json(kernel_row(device, total)));
    }
    by_time.emplace(all.total_ms, to_json(kernel_row(name, all)))->second["devices"] = devices;
  }
  Json kernels = Json::array();
  for (const auto& [ms, kernel] : by_time) kernels.push_back(kernel);
  return kernels;
}

}  // namespace

std::string format_size(const std::array<std::uint64_t, 3>& size) {
  return size[0] == 0
             ? "any"
             : fmt::format("{}", fmt::join(size.begin(), std::ranges::find(size, 0U), "x"));
}

std::string format_report(const Profile& profile, const std::vector<Advice>& advice) {
  const std::vector<std::string>& devices = profile.devices;
  std::string text = fmt::format("\ncltour-trace: {:.1f} ms", profile.wall_ms);
  if (profile.processes.size() > 1)
    text += fmt::format(" in {} processes", profile.processes.size());
  text += devices.size() == 1 ? fmt::format(" on {}\n", devices[0]) : "\n";
  for (std::size_t i = 0; devices.size() > 1 && i < devices.size(); ++i)
    text += fmt::format("  [{}] is {}\n", i + 1, devices[i]);
  text += format_parts(profile) + format_kernels(profile) + as_paragraph(transfers_table(profile)) +
          format_blocked(profile);
  for (const Advice& one : advice) text += format_advice(one, profile.wall_ms);
  if (advice.empty()) text += "\nNo advice: nothing that it knows of costs a tenth of this run.\n";
  const bool rebuilds = std::ranges::count(advice, std::string("rebuilding"), &Advice::kind) > 0;
  if (!rebuilds && profile.ms_of(Activity::building) > profile.wall_ms / 2)
    text +=
        "\nBuilding took most of this run. Most drivers keep what they compile, so run it again.\n";
  for (const std::string& note : profile.notes) text += wrap(note, "Note: ");
  return text;
}

Json to_json(const Profile& profile, const std::vector<Advice>& advice) {
  Json json = {{"wall_ms", profile.wall_ms}};
  for (const Part& part : parts_of_the_run(profile))
    json[part.key] = part.ms ? Json(*part.ms) : Json();
  json["processes"] = profile.processes.size();
  json["devices"] = profile.devices;
  json["kernels"] = kernels_json(profile);
  json["transfers"] = to_json(transfers_table(profile));
  for (const char* list : {"blocked", "advice"}) json[list] = Json::array();
  for (const Blocked& blocked : where_blocked(profile))
    json["blocked"].push_back(to_json(blocked_row(blocked)));
  for (const Advice& one : advice) {
    json["advice"].push_back({{"kind", one.kind},
                              {"what", one.what},
                              {"fix", one.fix},
                              {"saves_ms", one.saves_ms},
                              {"call", one.call},
                              {"site", one.site},
                              {"lesson", one.lesson}});
  }
  json["notes"] = profile.notes;
  return json;
}

}  // namespace cltour::trace
