// From what the sampled items have noted to accesses and branches.
#include <numeric>
#include <set>

#include "counts.hpp"
#include "kernels/check/log.h"
#include "kernels/check/tally.h"

namespace cltour::run {
namespace {

using nlohmann::json;

using Bundle = std::array<cltour_Sample, bundle_items>;

struct Moment {
  cl_uint barriers, visits, argument;
  auto operator<=>(const Moment&) const = default;
};

// Items are in step when they come to a site for the nth time since the same barrier. For each such
// step and buffer, this gives each item's value.
auto steps_of(const Bundle& bundle) {
  std::map<Moment, std::map<std::size_t, std::size_t>> steps;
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
    const json& variable = variables.at(when.argument - 1);
    Access access{.line = line,
                  .argument = variable["name"],
                  .space = variable["space"],
                  .verb = site["verb"],
                  .size = site["size"],
                  .offsets = offsets,
                  .times = static_cast<double>(busiest.times),
                  .fresh_share = fresh_share_of(busiest)};
    access.judge();
    if (!by_argument.contains(when.argument) || costs_more(access, by_argument[when.argument]))
      by_argument[when.argument] = access;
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

cl_uint most_times(const Bundle& bundle) {
  return std::ranges::max_element(bundle, {}, &cltour_Sample::times)->times;
}

Bundle bundle_at(std::string_view samples, std::size_t sites, std::size_t site, std::size_t which) {
  Bundle bundle;
  for (std::size_t item = 0; item < bundle_items; ++item) {
    const std::size_t index = (which * bundle_items + item) * sites + site;
    std::memcpy(&bundle[item], &samples[index * sizeof(cltour_Sample)], sizeof(cltour_Sample));
  }
  return bundle;
}

// A bundle takes a step whenever any of its items does.
double busy_share_of(const std::vector<Bundle>& by_site) {
  double steps = 0;
  std::array<double, bundle_items> own_steps{};
  for (const Bundle& bundle : by_site) {
    steps += most_times(bundle);
    for (std::size_t item = 0; item < bundle_items; ++item) own_steps[item] += bundle[item].times;
  }
  const auto items = static_cast<double>(bundle_items - std::ranges::count(own_steps, 0.0));
  return steps == 0 ? 1 : std::accumulate(own_steps.begin(), own_steps.end(), 0.0) / steps / items;
}

}  // namespace

void read_samples(const json& sites, const json& variables, std::string_view samples,
                  Counts& counts) {
  std::vector<Bundle> middle;
  for (std::size_t number = 1; number < sites.size(); ++number) {
    const json& site = sites[number];
    const Line line{site["file"] == "<source>" ? "" : site["file"], site["line"]};
    // Only the first bundle tells of branches, since the others lie at edges.
    Bundle bundle = middle.emplace_back(bundle_at(samples, sites.size(), number, 0));
    if (site.contains("is_branch")) add_branch(line, bundle, counts.branches);
    for (std::size_t other = 1; other < CLTOUR_BUNDLES && most_times(bundle) == 0; ++other)
      bundle = bundle_at(samples, sites.size(), number, other);
    if (most_times(bundle) == 0) continue;

    if (site.contains("verb")) add_accesses(site, line, bundle, variables, counts.accesses);
    if (site.contains("is_barrier")) counts.barriers_an_item += most_times(bundle);
    if (site.value("is_double", false) && !counts.double_at) counts.double_at = line;
    counts.operations_an_item += site.value("operations", 0.0) * most_times(bundle);
  }
  counts.busy_share = busy_share_of(middle);
  // On one line, the reads come before the write.
  std::ranges::stable_sort(counts.accesses, {}, [](const Access& one) {
    return std::pair(one.line, one.verb != "reads");
  });
}

}  // namespace cltour::run
