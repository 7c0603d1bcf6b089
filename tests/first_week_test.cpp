// Samples 9 and 10.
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

const std::map<std::string, std::string> symptoms = {
    {"size-in-elements", "Symptom"},       {"not-zeroed", "elements differ"},
    {"nested-vectors", "elements differ"}, {"float3-layout", "elements differ"},
    {"host-memory-reused", "and is 0"},    {"scalar-size", "CL_INVALID_ARG_SIZE"},
    {"float-for-int", "100 of 100"},       {"unset-argument", "CL_INVALID_KERNEL_ARGS"},
    {"launched-in-1d", "50 of 60"},        {"swapped-axes", "8x8 is right"},
    {"offset-guard", "element 50"},        {"clock-stopped-early", "the host measured"}};

Texts mistake_names() {
  Texts names;
  for (const auto& [name, symptom] : symptoms) names.push_back(name);
  return names;
}

class Mistake : public Sandbox, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Debugging, Mistake, testing::ValuesIn(mistake_names()), as_test_name);

TEST_P(Mistake, ShowsOnPoclAndItsFixWorks) {
  const std::string output = expect(on_pocl() + "cltour-debugging " + GetParam(), 1,
                                    {symptoms.at(GetParam()), "Cause:", "+ "});
  EXPECT_FALSE(contains(output, "even with the fix"));
  EXPECT_EQ(json("cltour-debugging --fixed " + GetParam())["correct"], true);
  EXPECT_TRUE(contains(read_source("docs/troubleshooting.md"), "cltour-debugging " + GetParam()));
}

using Debugging = Sandbox;

TEST_F(Debugging, ListsItsMistakesAndChecksItsFixes) {
  Texts listed = json("cltour-debugging")["mistakes"];
  std::ranges::sort(listed);
  EXPECT_EQ(listed, mistake_names());
  expect("cltour-debugging luck", 2, {"swapped-axes"});
  expect("cltour-debugging --fixed float-for-int" +
             broken_kernel("debugging.cl", "factor *", "factor +"),
         1, {"even with the fix"});
}

TEST_F(Debugging, FixesAreCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  for (const std::string& name : mistake_names())
    EXPECT_EQ(oclgrind_log("cltour-debugging --fixed " + name), "") << name;
}

}  // namespace
