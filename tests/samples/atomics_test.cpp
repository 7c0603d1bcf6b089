#include "sandbox.hpp"

namespace {

using Atomics = Sandbox;

TEST_F(Atomics, CountsAndAddsAtSizesAroundAGroupsStretch) {
  for (const int size : {1, 3, 4, 16383, 16384, 16389}) {
    const auto report = json(fmt::format("cltour-atomics --size {}", size));
    EXPECT_EQ(report["verified"], true);
    EXPECT_EQ(report["results"].size() + report["skipped"].size(), 6U);
    EXPECT_LE(report["skipped"].size(), 2U) << "only the two with group functions are optional";
  }
  expect(awkward("KERNEL_LIMIT=1") + "cltour-atomics --size 1003", 0);
  expect(on_pocl() + "POCL_MEMORY_LIMIT=1 cltour-atomics --size 2000000000", 2, {"memory limit"});
}

TEST_F(Atomics, NoticesABrokenKernel) {
  for (const auto& [kernel, file, from, to] : std::vector<std::array<std::string, 4>>{
           {"histogram_global", "histogram.cl", "count) atomic_inc", "count - 1) atomic_inc"},
           {"histogram_local", "histogram.cl", "group_bins[bin])", "group_bins[bin ^ 1])"},
           {"sum_local", "atomic_sum.cl", "i < count; ++i", "i < count - 1; ++i"}}) {
    expect("cltour-atomics --size 1003 --kernel " + kernel + broken_kernel(file, from, to), 1,
           {"WRONG: " + kernel});
  }
}

TEST_F(Atomics, AnOptionalKernelRunsOrSaysWhatTheDeviceLacks) {
  const std::string skipped = json("cltour-atomics --size 1003")["skipped"].dump();
  for (const auto& [kernel, feature, call] : std::vector<std::array<std::string, 3>>{
           {"sum_sub_group", "sub-groups", "sub_group_reduce_"},
           {"sum_work_group", "work-group functions", "work_group_reduce_"}}) {
    const std::string command = "cltour-atomics --size 1003 --kernel " + kernel;
    if (contains(skipped, kernel)) {
      expect(command, 77, {"needs " + feature});
    } else {
      expect(command + broken_kernel("atomic_sum.cl", call + "add", call + "max"), 1, {"WRONG"});
    }
  }
}

TEST_F(Atomics, SumsWithGroupFunctionsOnANewerPocl) {
  NEEDS_POCL7();
  const std::string command = on_pocl7() + "cltour-atomics --size 20003";
  const auto report = json(command);
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["results"].size(), 6U);
  expect("POCL_MAX_WORK_GROUP_SIZE=1 " + command + " --kernel sum_sub_group", 0);
  expect(command + " --kernel sum_sub_group" +
             broken_kernel("atomic_sum.cl", "sub_group_reduce_add", "sub_group_reduce_max"),
         1, {"WRONG"});
}

TEST_F(Atomics, MakesItsMistakes) {
  expect("cltour-atomics --size 1003 --mistake not-cleared", 1, {"counted 2006 of 1003"});
  expect("cltour-atomics --size 1 --mistake lost-updates", 0, {"right answer anyway"});
  if (device_kind(select_device()) == "GPU")
    expect("cltour-atomics --size 100000 --mistake lost-updates", 1, {"of 100000 numbers"});
}

TEST_F(Atomics, OclgrindFindsARaceOnlyWhereAnAtomicIsMissing) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-atomics --size 259"), "");
  EXPECT_TRUE(
      contains(oclgrind_log("cltour-atomics --size 2 --mistake lost-updates"), "data race"));
}

}  // namespace
