// Launching the counting twin, and reading its tally. The device's side is kernels/check/counts.h.
#include "counts.hpp"

#include <set>

#include "kernels/check/log.h"
#include "kernels/check/tally.h"

namespace cltour::run {
namespace {

using nlohmann::json;

static_assert(CLTOUR_BUNDLE == bundle_items);

// The first bundle is in the middle of the launch, far from any edge. The others are for the lines
// that it does not run: the first items of all, and the last of that middle group.
cltour_Tally choose_bundles(const Launch& launch) {
  const bool has_groups = !launch.local.empty();
  const std::size_t group = has_groups ? product(launch.local) : bundle_items;
  std::size_t middle = 0;
  for (std::size_t d = launch.global.size(); d-- > 0;) {
    const std::size_t across = launch.global[d] / (has_groups ? launch.local[d] : 1);
    middle = middle * across + (has_groups || d > 0 ? across / 2 : across / 2 / group * group);
  }
  if (has_groups) middle *= group;
  const std::size_t last = has_groups ? middle + (group - 1) / bundle_items * bundle_items
                                      : (product(launch.global) - 1) / group * group;
  const auto items = static_cast<cl_uint>(std::min(group, bundle_items));
  return {{middle, 0, last},
          {items, items, static_cast<cl_uint>((group - 1) % bundle_items + 1)},
          !has_groups};
}

// What the twin takes for the kernel's buffers and local arrays, whose marks begin at `words`.
std::vector<cltour_Memory> plan_memory(const Launch& launch, const json& variables,
                                       std::size_t& words) {
  const auto owner_of = [&](std::size_t i) {
    return i < launch.values.size() && launch.values[i].kind == "same" ? launch.values[i].same_as
                                                                       : i;
  };
  std::vector<cltour_Memory> all(variables.size());
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Value* value = i < launch.values.size() ? &launch.values[i] : nullptr;
    all[i].size = !value                   ? variables[i]["size"].get<std::size_t>()
                  : value->kind == "bytes" ? 0
                                           : launch.bytes_of(*value);
    if (!value || value->kind != "buffer") continue;
    std::size_t piece = SIZE_MAX;
    for (std::size_t j = 0; j < variables.size(); ++j) {
      if (owner_of(j) == i) piece = std::min<std::size_t>(piece, variables[j]["piece"]);
    }
    all[i].shift = static_cast<unsigned char>(std::countr_zero(piece));
    all[i].first_cell =
        std::exchange(words, words + divide_up(2 * divide_up(value->size, piece), 4));
  }
  for (std::size_t i = 0; i < variables.size(); ++i) {
    all[i] = all[owner_of(i)];
    all[i].number = static_cast<cl_uint>(i + 1);
  }
  return all;
}

cl::Kernel build_twin(const Variant& variant, const cl::Context& context) {
  const json& rewriting = variant.kernel.rewriting;
  const cl::Program program(context,
                            "#define CLTOUR_RACES 0\n" + rewriting["twin"].get<std::string>());
  std::string options = rewriting["options"].get<std::string>() + " -w";
  if (product(variant.launch.local) > 256) options += rewriting["for_large_groups"];
  program.build(options.c_str());
  return make_kernel(program, variant.kernel.name);
}

// Gives back all of the tally's buffer.
std::vector<cl_uint> run_twin(const Variant& variant, const cl::CommandQueue& queue,
                              const std::vector<cltour_Memory>& memory, std::size_t words) {
  const json& rewriting = variant.kernel.rewriting;
  const json& variables = rewriting["kernels"][variant.kernel.name]["variables"];
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  std::string given(sizeof(cltour_Launch), '\0');
  for (std::size_t i = 0; i < memory.size(); ++i) {
    if (variables[i]["is_given"])
      given.append(reinterpret_cast<const char*>(&memory[i]), sizeof memory[i]);
  }
  given.resize(sizeof(cltour_Launch) +
               rewriting["most_objects"].get<std::size_t>() * sizeof(cltour_Memory));

  std::vector<cl_uint> tally(words);
  const cltour_Tally start = choose_bundles(variant.launch);
  std::memcpy(tally.data(), &start, sizeof start);
  const cl::Buffer cells = buffer_from(context, tally);
  const cl::Buffer log = buffer_from(
      context, std::vector<char>(CLTOUR_SPARE_OFFSET + rewriting["spare_bytes"].get<std::size_t>() +
                                 rewriting["sites"].size() * CLTOUR_KINDS * sizeof(cl_uint)));
  cl::Kernel twin = build_twin(variant, context);
  const Launcher launcher(queue, twin, variant.launch);
  const auto hidden = static_cast<cl_uint>(variant.launch.values.size());
  twin.setArg(hidden, log);
  twin.setArg(hidden + 1, cells);
  twin.setArg(hidden + 2, cl::Local(rewriting["spare_local_bytes"]));
  twin.setArg(hidden + 3, given.size(), given.data());
  launcher.run();
  queue.enqueueReadBuffer(cells, CL_TRUE, 0, bytes_of(tally), tally.data());
  return tally;
}

double marked_bytes(const Launch& launch, const std::vector<cltour_Memory>& memory,
                    const std::vector<cl_uint>& tally) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < launch.values.size(); ++i) {
    const Value& value = launch.values[i];
    if (value.kind == "image") bytes += value.size;
    if (value.kind != "buffer") continue;
    const std::size_t piece = std::size_t{1} << memory[i].shift;
    for (const cl_uint marks : std::span(tally).subspan(
             memory[i].first_cell, divide_up(2 * divide_up(value.size, piece), 4)))
      bytes += std::popcount(marks) * piece;
  }
  return static_cast<double>(bytes);
}

using Bundle = std::array<cltour_Sample, bundle_items>;

// Items are in step when they come to a site for the nth time since the same barrier. For each such
// step and buffer, this gives each item's value.
auto steps_of(const Bundle& bundle) {
  std::map<std::array<cl_uint, 3>, std::map<std::size_t, std::size_t>> steps;
  for (std::size_t item = 0; item < bundle.size(); ++item) {
    std::map<cl_uint, cl_uint> since_barrier;
    for (const cltour_Step& step :
         std::span(bundle[item].step, std::min<cl_uint>(bundle[item].times, CLTOUR_STEPS)))
      steps[{step.barriers, since_barrier[step.barriers]++, step.number}][item] = step.value;
  }
  return steps;
}

// A compiler keeps in a register what an item has just read.
double fresh_share_of(const cltour_Sample& sample) {
  const std::span steps(sample.step, std::min<cl_uint>(sample.times, CLTOUR_STEPS));
  std::set<std::pair<cl_uint, cl_uint>> fresh;
  for (const cltour_Step& step : steps) fresh.emplace(step.barriers, step.value);
  return static_cast<double>(fresh.size()) / static_cast<double>(steps.size());
}

bool costs_more(const Access& one, const Access& other) {
  return std::tuple(one.is_apart(), one.turns, one.offsets.size()) >
         std::tuple(other.is_apart(), other.turns, other.offsets.size());
}

void add_accesses(const json& site, const Line& line, const Bundle& bundle, const json& variables,
                  std::vector<Access>& accesses) {
  const cltour_Sample& busiest = *std::ranges::max_element(bundle, {}, &cltour_Sample::times);
  std::map<cl_uint, Access> by_argument;
  for (const auto& [when, offsets] : steps_of(bundle)) {
    const json& variable = variables.at(when[2] - 1);
    Access access{line,
                  variable["name"],
                  variable["space"],
                  site["verb"],
                  site["size"],
                  offsets,
                  static_cast<double>(busiest.times),
                  fresh_share_of(busiest)};
    access.judge();
    if (!by_argument.contains(when[2]) || costs_more(access, by_argument[when[2]]))
      by_argument[when[2]] = access;
  }
  for (auto& [number, access] : by_argument) {
    const auto same = std::ranges::find_if(accesses, [&, &new_one = access](const Access& one) {
      return one.line == line && one.argument == new_one.argument && one.verb == new_one.verb;
    });
    if (same == accesses.end()) {
      accesses.push_back(access);
      continue;
    }
    access.times = same->times += access.times;
    if (costs_more(access, *same)) *same = access;
  }
}

void add_branch(const Line& line, const Bundle& bundle, std::vector<Branch>& branches) {
  for (const auto& [when, ways] : steps_of(bundle)) {
    std::map<std::size_t, std::size_t> items_by_way;
    std::size_t majority = 0;
    for (const auto& [item, way] : ways) majority = std::max(majority, ++items_by_way[way]);
    if (majority < ways.size() && std::ranges::count(branches, line, &Branch::line) == 0)
      branches.push_back({line, ways.size(), majority});
  }
}

void read_samples(const json& sites, const json& variables, const cltour_Sample* samples,
                  Counts& counts) {
  double steps = 0, busy = 0;
  std::set<std::size_t> items;
  for (std::size_t number = 1; number < sites.size(); ++number) {
    const json& site = sites[number];
    const Line line{site["file"] == "<source>" ? "" : site["file"], site["line"]};
    for (std::size_t b = 0; b < CLTOUR_BUNDLES; ++b) {
      Bundle bundle;
      cl_uint most = 0;
      for (std::size_t item = 0; item < bundle_items; ++item) {
        bundle[item] = samples[(b * bundle_items + item) * sites.size() + number];
        most = std::max(most, bundle[item].times);
        if (b == 0 && bundle[item].times > 0) busy += bundle[item].times, items.insert(item);
      }
      if (most == 0) continue;
      if (b == 0) steps += most;
      if (b == 0 && site.contains("is_branch")) add_branch(line, bundle, counts.branches);
      if (site.contains("verb")) add_accesses(site, line, bundle, variables, counts.accesses);
      if (site.value("is_double", false) && !counts.double_at) counts.double_at = line;
      counts.operations_an_item += site.value("operations", 0.0) * most;
      if (site.contains("is_barrier")) counts.barriers_an_item += most;
      break;
    }
  }
  if (steps > 0) counts.busy_share = busy / steps / static_cast<double>(items.size());
  // On one line, the reads come before the write.
  std::ranges::stable_sort(counts.accesses, {}, [](const Access& one) {
    return std::pair(one.line, one.verb != "reads");
  });
}

}  // namespace

Counts count_work(const Variant& variant, const cl::CommandQueue& queue) try {
  const Progress progress("counting");
  const json& rewriting = variant.kernel.rewriting;
  if (!rewriting.contains("twin")) throw Error(Failure::unsupported, rewriting["refusal"]);
  const json& variables = rewriting["kernels"][variant.kernel.name]["variables"];
  const std::size_t samples = CLTOUR_BUNDLES * bundle_items * rewriting["sites"].size();
  std::size_t words = (sizeof(cltour_Tally) + samples * sizeof(cltour_Sample)) / sizeof(cl_uint);
  const std::vector<cltour_Memory> memory = plan_memory(variant.launch, variables, words);
  const std::vector<cl_uint> buffer = run_twin(variant, queue, memory, words);

  Counts counts{marked_bytes(variant.launch, memory, buffer)};
  cltour_Tally tally;
  std::memcpy(&tally, buffer.data(), sizeof tally);
  for (const auto& sum : tally.sum) {
    counts.operations += sum[CLTOUR_OPERATIONS][0] + 0x1p32 * sum[CLTOUR_OPERATIONS][1];
    counts.asked_bytes += sum[CLTOUR_GLOBAL_BYTES][0] + 0x1p32 * sum[CLTOUR_GLOBAL_BYTES][1];
  }
  read_samples(rewriting["sites"], variables,
               reinterpret_cast<const cltour_Sample*>(&buffer[sizeof tally / sizeof(cl_uint)]),
               counts);
  return counts;
} catch (const cl::Error& error) {
  throw Error(Failure::unsupported, "the driver refuses its counting copy: " + describe(error));
}

}  // namespace cltour::run
