// Launching the counting twin, and reading its tally. The device's side is kernels/check/counts.h.
#include "counts.hpp"

#include "kernels/check/log.h"
#include "kernels/check/tally.h"

namespace cltour::run {
namespace {

static_assert(CLTOUR_BUNDLE == bundle_items);

// One bundle comes from the middle of the launch, and four from here and there. For lines that none
// of those runs, there are the first items of all, and the last of the middle group.
cltour_Tally choose_bundles(const Launch& launch) {
  // If the driver chooses the groups, a GPU's would most likely run along the rows.
  const bool goes_by_rows = launch.local.empty();
  const std::size_t group = goes_by_rows ? bundle_items : product(launch.local);
  std::size_t middle = 0, all = 1;
  for (std::size_t d = launch.global.size(); d-- > 0;) {
    const std::size_t across = divide_up(launch.global[d], goes_by_rows ? 1 : launch.local[d]);
    middle = middle * across + across / 2;
    all *= across;
  }
  const std::size_t groups = goes_by_rows ? divide_up(all, group) : all;
  const std::size_t middle_group = goes_by_rows ? middle / group : middle;

  cltour_Tally tally{.goes_by_rows = goes_by_rows};
  std::ranges::fill(tally.items, std::min(group, bundle_items));
  std::size_t bundle = 0;
  for (const std::size_t one : {middle_group, groups * 21 / 100, groups * 37 / 100,
                                groups * 66 / 100, groups * 83 / 100, std::size_t{0}})
    tally.first_item[bundle++] = one * group;
  const std::size_t last = (group - 1) / bundle_items * bundle_items;
  tally.first_item[bundle] = middle_group * group + last;
  tally.items[bundle] = static_cast<cl_uint>(group - last);
  return tally;
}

// Two bytes for each piece, and room to start the next buffer's at a whole word.
std::size_t mark_bytes(const cltour_Memory& memory) {
  return round_up(2 * divide_up(memory.size, std::size_t{1} << memory.shift), sizeof(cl_uint));
}

// What the twin takes for each of the kernel's variables. Each buffer's marks are added to the
// tally.
std::vector<cltour_Memory> plan_memory(const Launch& launch, const nlohmann::json& variables,
                                       std::string& tally) {
  std::vector<cltour_Memory> all(variables.size());
  for (std::size_t i = launch.values.size(); i < all.size(); ++i)
    all[i].size = variables[i]["size"];
  for (std::size_t i = 0; i < launch.values.size(); ++i) {
    const Value& value = launch.values[i];
    if (value.kind == Kind::local || value.kind == Kind::buffer)
      all[i].size = launch.bytes_of(value);
    if (value.kind != Kind::buffer) continue;
    std::size_t piece = SIZE_MAX;
    for (std::size_t j = 0; j < launch.values.size(); ++j) {
      if (launch.owner_of(j) == i) piece = std::min<std::size_t>(piece, variables[j]["piece"]);
    }
    all[i].shift = static_cast<unsigned char>(std::countr_zero(piece));
    all[i].first_cell = tally.size() / sizeof(cl_uint);
    tally.append(mark_bytes(all[i]), '\0');
  }
  for (std::size_t i = 0; i < launch.values.size(); ++i) all[i] = all[launch.owner_of(i)];
  for (std::size_t i = 0; i < all.size(); ++i) all[i].number = static_cast<cl_uint>(i + 1);
  return all;
}

std::string raw(const auto& object) {
  return {reinterpret_cast<const char*>(&object), sizeof object};
}

// The twin is launched like any other kernel, with the four arguments of CLTOUR_KERNEL_PARAMETERS
// added. Gives back the tally.
std::string run_twin(const Variant& variant, const Children& children,
                     const std::vector<cltour_Memory>& memory, const std::string& tally) {
  const nlohmann::json& rewriting = variant.kernel.rewriting;
  std::string given = raw(cltour_Launch{});
  for (std::size_t i = 0; i < memory.size(); ++i) {
    if (variant.kernel.variables()[i]["is_given"]) given += raw(memory[i]);
  }
  given.resize(sizeof(cltour_Launch) +
               rewriting["most_objects"].get<std::size_t>() * sizeof(cltour_Memory));

  const TemporaryFolder folder;
  const auto file_with = [&](const char* name, std::string_view bytes) {
    replace_file(folder.path() / name, bytes);
    return (folder.path() / name).string();
  };
  Launch twin = variant.launch;
  twin.file =
      file_with("twin.cl", "#define CLTOUR_RACES 0\n" + rewriting["twin"].get<std::string>());
  twin.options =
      rewriting[product(twin.local) > CLTOUR_LARGE_GROUP ? "options_for_large_groups" : "options"];
  for (Value& value : twin.values) value.is_written = false;
  const std::size_t tally_at = twin.values.size() + 1;
  twin.values.insert(twin.values.end(),
                     {{Kind::buffer, file_with("log", std::string(rewriting["log_bytes"], '\0'))},
                      {.kind = Kind::buffer,
                       .file = file_with("tally", tally),
                       .size = tally.size(),
                       .is_written = true},
                      {.kind = Kind::local, .size = rewriting["spare_local_bytes"]},
                      {Kind::value, file_with("given", given)}});
  check_local_memory(twin, variant.kernel);
  const Outcome outcome = children.once(twin);
  if (!outcome.failure.empty())
    throw Error(Failure::unsupported,
                "its counting copy failed: " + shortened(outcome.failure, 300));
  return read_bytes(outcome.folder->path() / std::to_string(tally_at), largest_array_mib);
}

double bytes_touched(const Launch& launch, const std::vector<cltour_Memory>& memory,
                     std::string_view tally) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < launch.values.size(); ++i) {
    if (launch.values[i].kind == Kind::image) bytes += launch.values[i].size;
    if (launch.values[i].kind != Kind::buffer) continue;
    const std::string_view marks =
        tally.substr(memory[i].first_cell * sizeof(cl_uint), mark_bytes(memory[i]));
    bytes += std::ranges::count(marks, 1) << memory[i].shift;
  }
  return static_cast<double>(bytes);
}

}  // namespace

Counts count_work(const Variant& variant, const Children& children) {
  const Progress progress("counting");
  const auto& [kernel, launch] = variant;
  if (!kernel.rewriting.contains("twin"))
    throw Error(Failure::unsupported, kernel.rewriting["refusal"]);
  const nlohmann::json& sites = kernel.rewriting["sites"];
  std::string tally = raw(choose_bundles(launch));
  tally.append(CLTOUR_BUNDLES * bundle_items * sites.size() * sizeof(cltour_Sample), '\0');
  const std::vector<cltour_Memory> memory = plan_memory(launch, kernel.variables(), tally);
  tally = run_twin(variant, children, memory, tally);

  Counts counts{bytes_touched(launch, memory, tally)};
  cltour_Tally start;
  std::memcpy(&start, tally.data(), sizeof start);
  for (const auto& sum : start.sum) {
    counts.operations += sum[CLTOUR_OPERATIONS][0] + 0x1p32 * sum[CLTOUR_OPERATIONS][1];
    counts.asked_bytes += sum[CLTOUR_GLOBAL_BYTES][0] + 0x1p32 * sum[CLTOUR_GLOBAL_BYTES][1];
  }
  read_samples(sites, kernel.variables(), std::string_view(tally).substr(sizeof start), counts);
  return counts;
}

}  // namespace cltour::run
