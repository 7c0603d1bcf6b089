#include "sandbox.hpp"

namespace {

using WorkGroups = Sandbox;

TEST_F(WorkGroups, SumsAtSizesRoundTheGroupsEdge) {
  for (const int local : {1, 7, 64}) {
    for (const int size :
         {1, local + 1, 2 * local - 1, 2 * local, 2 * local + 1, 4 * local * local + 1}) {
      EXPECT_EQ(
          json(fmt::format("cltour-work-groups --size {} --local {}", size, local))["correct"],
          true);
    }
  }
  expect("cltour-work-groups --local 100000", 2, {"limit"});
  expect("cltour-work-groups" + broken_kernel("sum.cl", "partner < left", "partner < left - 1"), 1,
         {"WRONG"});
}

TEST_F(WorkGroups, MistakesShowOnPoclAndUnderOclgrind) {
  for (const std::string mistake : {"no-barrier", "across-groups"}) {
    EXPECT_EQ(json(on_pocl() + "POCL_MAX_PTHREAD_COUNT=1 cltour-work-groups --mistake " + mistake,
                   1)["correct"],
              false);
  }
  expect("cltour-work-groups --mistake across-groups --size 3", 0, {"right answer anyway"});
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-work-groups --local 7"), "");
  for (const std::string mistake : {"no-barrier", "across-groups"}) {
    EXPECT_TRUE(contains(
        sh("CLTOUR_DEVICE= oclgrind --data-races cltour-work-groups --mistake " + mistake).err,
        "data race"));
  }
}

}  // namespace
