#include "advice.hpp"

#include <ranges>

namespace cltour::run {
namespace {

// The costliest of the accesses that `applies` picks, if together they add half as much again to
// the time of all. So a line outside the main loop is seldom worth advice.
const Access* worst_of(const Counts& counts, const std::function<bool(const Access&)>& applies) {
  const auto waste = [&](const Access& one) {
    return applies(one) ? one.times * (one.turns - 1) : 0;
  };
  double all = 0, wasted = 0;
  for (const Access& access : counts.accesses) {
    all += access.times;
    wasted += waste(access);
  }
  return wasted > 0 && wasted >= all / 2 ? &*std::ranges::max_element(counts.accesses, {}, waste)
                                         : nullptr;
}

bool is_atomic(const Access& access) {
  return access.verb.starts_with("atomically");
}

std::optional<Advice> on_coalescing(const Variant& variant, const Counts& counts) {
  const Access* worst = worst_of(counts, [](const Access& one) {
    return one.space == "global" && one.is_apart() && !is_atomic(one);
  });
  if (!worst) return {};
  Advice advice{"coalescing",
                fmt::format("{} makes a GPU move {:.0f} times the bytes of `{}` that it uses.",
                            worst->line.text(), worst->turns, worst->argument),
                "", "11_memory"};
  constexpr std::size_t largest_struct = 64, long_loop = 32;
  const bool another_is_coalesced = std::ranges::any_of(counts.accesses, [&](const Access& one) {
    return one.space == "global" && one.pattern == "coalesced" && one.times >= worst->times;
  });
  if (worst->pattern == "scattered") {
    advice.fix =
        "arrange the data, or sort the work, so that neighbouring items use neighbouring elements.";
  } else if (worst->stride <= largest_struct || variant.launch.global.size() == 1) {
    advice.fix =
        "let neighbouring items take neighbouring elements. Step a loop by the number of items, "
        "and give each member of a struct an array of its own.";
    advice.is_for_gpu_only = true;  // A CPU's cache likes an item to have a stretch of its own.
  } else if (another_is_coalesced && worst->times < long_loop) {
    advice.fix =
        "turn a tile in local memory, so that both the reads and the writes run along rows.";
  } else {
    advice.fix =
        "let dimension 0 of the launch run along a row, so that neighbouring items use "
        "neighbouring elements.";
  }
  return advice;
}

std::optional<Advice> on_banks(const Variant& /*variant*/, const Counts& counts) {
  // No layout helps where the data decides the addresses, or where two rows overlap a little.
  const Access* worst = worst_of(counts, [](const Access& one) {
    return one.space == "local" && one.pattern != "scattered" && (one.is_apart() || one.turns > 2);
  });
  if (!worst) return {};
  return Advice{"bank-conflict",
                fmt::format("on {}, {} addresses of `{}` lie in one bank.", worst->line.text(),
                            worst->turns, worst->argument),
                "leave one spare element after each row of the tile, or let neighbouring items use "
                "neighbouring elements.",
                "11_memory", true};
}

std::optional<Advice> on_atomics(const Variant& /*variant*/, const Counts& counts) {
  for (const Access& one : counts.accesses) {
    if (one.space != "global" || !is_atomic(one) || one.offsets.size() < 8) continue;
    // Among many counters, items seldom meet.
    const auto [lowest, highest] = std::ranges::minmax(one.offsets | std::views::values);
    if (one.pattern == "coalesced" || highest - lowest > 1 << 16) continue;
    return Advice{"atomics",
                  fmt::format("on {}, the items of the whole launch take turns at `{}`.",
                              one.line.text(), one.argument),
                  "let each item and then each group add up its own share, and make one global "
                  "atomic for the group.",
                  "12_atomics"};
  }
  return {};
}

std::optional<Advice> on_reuse(const Variant& /*variant*/, const Counts& counts) {
  double global_bytes = 0, local_bytes = 0;
  for (const Access& one : counts.accesses)
    (one.space == "local" ? local_bytes : global_bytes) +=
        one.times * one.fresh_share * static_cast<double>(one.size);
  const double bytes_an_operation = (global_bytes + local_bytes) / counts.operations_an_item;
  if (counts.operations == 0 || counts.asked_bytes < 16 * counts.bytes ||
      !(bytes_an_operation >= 2))
    return {};
  return Advice{
      "reuse",
      fmt::format(
          "the items ask for each byte {:.0f} times, and fetch {:.1f} bytes for each operation.",
          counts.asked_bytes / counts.bytes, bytes_an_operation),
      local_bytes > global_bytes
          ? "let each item compute several results, from values that it keeps in registers."
          : "let each group copy a tile to local memory, and use it many times from there.",
      "17_fast_matmul"};
}

std::optional<Advice> on_barriers(const Variant& variant, const Counts& counts) {
  const double barriers = counts.barriers_an_item;
  const double bytes = counts.asked_bytes / static_cast<double>(product(variant.launch.global));
  if (barriers < 4 || bytes >= 2 * barriers || counts.operations_an_item >= 8 * barriers) return {};
  return Advice{
      "barriers",
      fmt::format("an item waits at {} barriers, and moves only {:.0f} bytes.", barriers, bytes),
      "launch fewer items, and let each work through many elements by itself before the group "
      "joins their results.",
      "12_atomics"};
}

std::optional<Advice> on_branches(const Variant& /*variant*/, const Counts& counts) {
  if (counts.busy_share > 0.6 || counts.branches.empty()) return {};
  return Advice{
      "divergence",
      fmt::format(
          "neighbours disagree on {}, and {:.0f}% of a bundle's items wait at an average step.",
          counts.branches[0].line.text(), 100 * (1 - counts.busy_share)),
      "arrange the work so that items which take one branch are neighbours.", "11_memory", true};
}

std::optional<Advice> on_doubles(const Variant& variant, const Counts& counts) {
  const auto has_doubles = [](const Parameter& one) {
    return std::ranges::count(one.element.numbers, NumberType{'f', 8}, &Element::Number::type) > 0;
  };
  if (!counts.double_at || std::ranges::any_of(variant.kernel.parameters, has_doubles)) return {};
  return Advice{"double",
                fmt::format("{} computes in double, though no argument has one. Most GPUs are many "
                            "times slower at that.",
                            counts.double_at->text()),
                "write each constant with an f, as in 0.1f, unless you want the precision.",
                "15_numbers", true};
}

std::optional<Advice> on_group_size(const Variant& variant, const Counts& /*counts*/) {
  const std::size_t items = product(variant.launch.local);
  if (variant.launch.local.empty() || 4 * items > 3 * round_up(items, bundle_items)) return {};
  return Advice{"group-size",
                fmt::format("a group of {} leaves {} of a GPU's lanes empty.",
                            counted(items, "item"), round_up(items, bundle_items) - items),
                "make a group a multiple of 32 items. --sweep times the sizes that fit.",
                "09_work_groups", true};
}

std::optional<Advice> on_group_count(const Launch& launch, const cl::Device& device) {
  constexpr std::size_t units_of_a_small_gpu = 16;
  const std::size_t units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const bool is_gpu = device_kind(device) == "GPU";
  const std::size_t groups = divide_up(product(launch.global),
                                       launch.local.empty() ? bundle_items : product(launch.local));
  const bool leaves_units_idle = 4 * groups <= 3 * units;
  if (!leaves_units_idle && (is_gpu || groups >= units_of_a_small_gpu)) return {};
  return Advice{
      "few-groups",
      fmt::format("the launch has work for {}, and {}.", counted(groups, "group"),
                  leaves_units_idle ? fmt::format("the device has {} compute units", units)
                                    : "a GPU has dozens of compute units"),
      "split the work among more items and groups, or time a larger size.", "11_memory",
      !leaves_units_idle};
}

}  // namespace

std::vector<Advice> advise(const Variant& variant, const Counts& counts, const cl::Device& device) {
  std::vector<Advice> advice;
  for (const auto rule : {on_atomics, on_coalescing, on_banks, on_reuse, on_barriers, on_branches,
                          on_doubles, on_group_size}) {
    if (const std::optional<Advice> one = rule(variant, counts)) advice.push_back(*one);
  }
  if (const std::optional<Advice> one = on_group_count(variant.launch, device))
    advice.push_back(*one);
  for (Advice& one : advice) one.lesson = fmt::format("samples/{}/README.md", one.lesson);
  return advice;
}

}  // namespace cltour::run
