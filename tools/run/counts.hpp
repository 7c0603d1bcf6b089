// What a kernel does, as its counting twin saw it, and what a GPU would make of that.
#pragma once

#include "job.hpp"

namespace cltour::run {

constexpr std::size_t bundle_items = 32, sector_bytes = 32, banks = 32, bank_bytes = 4;

struct Line {
  std::string file;  ///< Empty for the kernel's own.
  unsigned number = 0;

  auto operator<=>(const Line&) const = default;
  std::string text() const;
};

/// What neighbouring items do with one argument on one line, at the step where that costs most.
struct Access {
  Line line;
  std::string argument, space, verb;
  std::size_t size = 0;                        ///< Of what one item touches, in bytes.
  std::map<std::size_t, std::size_t> offsets;  ///< By the item's place in its bundle.
  double times = 0;                            ///< That an item makes it.
  double fresh_share = 1;  ///< Of those, the share whose address the item has not just used.

  // These are set by judge().
  std::string pattern;  ///< "coalesced", "broadcast", "strided" or "scattered".
  std::size_t runs = 0, bytes = 0, stride = 0;
  /// How many times longer it takes than it need: by wasted sectors, or by a bank conflict.
  double turns = 1;

  void judge();
  bool is_apart() const { return pattern == "strided" || pattern == "scattered"; }
  std::string description() const;
};

/// A condition on which neighbours disagree.
struct Branch {
  Line line;
  std::size_t items = 0, majority = 0;
};

struct Counts {
  double bytes = 0;        ///< Each that is read, and each that is written, once.
  double asked_bytes = 0;  ///< Of global memory, each as often as an item uses it.
  double operations = 0;

  // The rest is about a sample of the items.
  std::vector<Access> accesses;
  std::vector<Branch> branches;
  double operations_an_item = 0, barriers_an_item = 0;
  double busy_share = 1;  ///< Of a bundle's items, over all its steps.
  std::optional<Line> double_at;
};

/// Throws an Error that says why, if the twin cannot be run.
Counts count_work(const Variant& variant, const Children& children);

/// For count_work. Takes the twin's samples, as kernels/check/tally.h has them.
void read_samples(const nlohmann::json& sites, const nlohmann::json& variables,
                  std::string_view samples, Counts& counts);

}  // namespace cltour::run
