// From what the sampled items have noted to accesses and branches.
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

// Of so many items, how many have the commonest value.
std::size_t majority_of(const std::map<std::size_t, std::size_t>& values) {
  std::map<std::size_t, std::size_t> items_by_value;
  std::size_t majority = 0;
  for (const auto& [item, value] : values) majority = std::max(majority, ++items_by_value[value]);
  return majority;
}

std::map<std::size_t, std::size_t> times_of(const Bundle& bundle) {
  std::map<std::size_t, std::size_t> times;
  for (std::size_t item = 0; item < bundle.size(); ++item) {
    if (bundle[item].times > 0) times[item] = bundle[item].times;
  }
  return times;
}

std::optional<Branch> disagreement_in(const Bundle& bundle, const Line& line, bool is_loop) {
  for (const auto& [when, ways] : steps_of(bundle)) {
    if (majority_of(ways) < ways.size()) return Branch{line, ways.size(), majority_of(ways)};
  }
  // Items may leave a loop long after the steps that were noted.
  const auto times = times_of(bundle);
  if (is_loop && majority_of(times) < times.size())
    return Branch{line, times.size(), majority_of(times)};
  return {};
}

// One bundle among several may only happen to lie across a guard.
void add_branch(const json& site, const Line& line, std::span<const Bundle> bundles,
                std::vector<Branch>& branches) {
  std::vector<Branch> found;
  std::size_t arrived = 0;
  for (const Bundle& bundle : bundles) {
    arrived += !times_of(bundle).empty();
    if (const auto branch = disagreement_in(bundle, line, site["is_loop"]))
      found.push_back(*branch);
  }
  if (found.size() >= (arrived > 2 ? 2 : 1) &&
      std::ranges::count(branches, line, &Branch::line) == 0)
    branches.push_back(found[0]);
}

cl_uint most_times(const Bundle& bundle) {
  return std::ranges::max_element(bundle, {}, &cltour_Sample::times)->times;
}

std::vector<Bundle> bundles_at(std::string_view samples, std::size_t sites, std::size_t site) {
  std::vector<Bundle> bundles(CLTOUR_BUNDLES);
  for (std::size_t item = 0; item < CLTOUR_BUNDLES * bundle_items; ++item) {
    std::memcpy(&bundles[item / bundle_items][item % bundle_items],
                &samples[(item * sites + site) * sizeof(cltour_Sample)], sizeof(cltour_Sample));
  }
  return bundles;
}

// A bundle takes a step whenever any of its items does.
class Steps {
 public:
  void add(std::span<const Bundle> bundles) {
    for (std::size_t b = 0; b < bundles.size(); ++b) {
      of_bundle_[b] += most_times(bundles[b]);
      for (const auto& [item, times] : times_of(bundles[b]))
        of_item_[{b, item}] += static_cast<double>(times);
    }
  }
  double busy_share() const {
    double busy = 0, all = 0;
    for (const auto& [item, steps] : of_item_) {
      busy += steps;
      all += of_bundle_[item.first];
    }
    return all == 0 ? 1 : busy / all;
  }

 private:
  std::array<double, CLTOUR_BUNDLES> of_bundle_{};
  std::map<std::pair<std::size_t, std::size_t>, double> of_item_;
};

}  // namespace

void read_samples(const json& sites, const json& variables, std::string_view samples,
                  Counts& counts) {
  Steps steps;
  for (std::size_t number = 1; number < sites.size(); ++number) {
    const json& site = sites[number];
    const Line line{site["file"] == "<source>" ? "" : site["file"], site["line"]};
    const std::vector<Bundle> bundles = bundles_at(samples, sites.size(), number);
    const std::span inner = std::span(bundles).first(CLTOUR_INNER_BUNDLES);
    steps.add(inner);
    if (site.contains("is_loop")) add_branch(site, line, inner, counts.branches);

    const Bundle& fullest = *std::ranges::max_element(
        bundles, {}, [](const Bundle& one) { return times_of(one).size(); });
    const cl_uint times = most_times(fullest);
    if (times == 0) continue;
    if (site.contains("verb")) add_accesses(site, line, fullest, variables, counts.accesses);
    if (site.contains("is_barrier")) counts.barriers_an_item += times;
    if (site.value("is_double", false) && !counts.double_at) counts.double_at = line;
    counts.operations_an_item += site.value("operations", 0.0) * times;
  }
  counts.busy_share = steps.busy_share();
  // On one line, the reads come before the write.
  std::ranges::stable_sort(counts.accesses, {}, [](const Access& one) {
    return std::pair(one.line, one.verb != "reads");
  });
}

}  // namespace cltour::run
