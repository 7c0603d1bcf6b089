#include "sandbox.hpp"

namespace {

using Scan = Sandbox;

TEST_F(Scan, ScansFiltersAndSortsAtSizesAroundABlock) {
  for (const int size : {1, 2, 2303, 2304, 2305, 8193}) {
    const auto report = json(fmt::format("cltour-scan --size {}", size));
    EXPECT_EQ(report["verified"], true);
    EXPECT_EQ(report["results"].size(), 4U);
  }
  // A block then has 9 numbers, so the scan goes four levels deep.
  EXPECT_EQ(json(awkward("KERNEL_LIMIT=1") + "cltour-scan --size 1003")["blocks"], 112);
  expect(on_pocl() + "POCL_MEMORY_LIMIT=1 cltour-scan --size 1000000000", 2, {"memory limit"});
}

TEST_F(Scan, NoticesABrokenKernel) {
  for (const auto& [job, file, from, to] : std::vector<std::array<std::string, 4>>{
           {"in the scan", "scan/prefix_sum.cl", "shared[item] - value", "shared[item]"},
           {"in the scan", "scan/prefix_sum.cl", "numbers[i] += amount", "numbers[i] |= amount"},
           {"the filter", "scan/uses.cl", "number % 3", "number % 6"},
           // This keeps each digit together, but not the order of ties.
           {"in the sort", "scan/uses.cl", "const uint key = keys[first + i]",
            "const uint key = keys[first + run + run_end - 1 - i]"}}) {
    expect("cltour-scan --size 5003" + broken_kernel(file, from, to), 1, {"WRONG: " + job});
  }
}

TEST_F(Scan, AGroupThatWaitsForAnotherGivesUp) {
  EXPECT_GT(json("cltour-scan --mistake wait-for-group --size 6000000", 1)["gave_up"], 0);
  const auto alone = json("cltour-scan --mistake wait-for-group --size 2000");
  EXPECT_EQ(alone["gave_up"], 0);
  EXPECT_EQ(alone["correct"], nullptr);
}

TEST_F(Scan, TheCheckerFindsTheMissingBarrier) {
  NEEDS_REWRITER();
  expect("cltour-check -- cltour-scan --mistake one-barrier --size 2000", 1,
         {"kernel-race", "`shared`"});
}

}  // namespace
