// Drivers that are not like PoCL: dummy timestamps, small limits, and little speed.
#include "sandbox.hpp"

namespace {

using OtherDrivers = Sandbox;

// As rusticl 22.3 gives them.
const std::string dummies = "DUMMY_TIMES=0";

TEST_F(OtherDrivers, LessonsAboutTimestampsStopAtDummies) {
  for (const std::string first : {"0", "5000000000"}) {
    for (const char* program : {"cltour-profiling", "lesson-profiling", "cltour-overlap"}) {
      const std::string output =
          expect(awkward("DUMMY_TIMES=" + first) + program, 77, {"dummy timestamps"});
      EXPECT_FALSE(contains(output, " ms")) << output;
    }
  }
}

TEST_F(OtherDrivers, DummyTimestampsAreLeftOutOfTablesAndTimelines) {
  const std::string on = awkward(dummies);
  EXPECT_TRUE(json(on + "cltour-matmul")["runs"][0].at("kernel_ms").is_null());
  EXPECT_TRUE(json(on + "cltour-work-groups")["launches"][0].at("ms").is_null());
  EXPECT_TRUE(json(on + "cltour-queue-sync --size 99")["runs"][0].at("timeline").is_null());
  expect(on + "cltour-matmul", 0, {"-  right", "dummy timestamps"});
  expect(on + "cltour-dual-device", 0, {"There is no timeline", "Verified"});
  expect(on + "cltour-dual-device --svg picture.svg", 77, {"dummy timestamps"});
  EXPECT_FALSE(fs::exists(path("picture.svg")));
}

TEST_F(OtherDrivers, TheHostsClockStandsInForDummyTimestamps) {
  // The one launch is held up for at least a millisecond, which only the host's clock sees.
  for (const std::string kernel : {"naive", "best"}) {
    const std::string command = "cltour-fast-matmul -m 9 -k 9 -n 9 --kernel " + kernel;
    EXPECT_GE(json(awkward(dummies + " ITEM_US=1000") + command)["results"][0]["ms"], 1);
    expect(awkward(dummies) + command, 0, {"the host's clock is used"});
    EXPECT_FALSE(contains(expect(command, 0), "host's clock"));
  }
  expect(awkward(dummies) + "cltour-debugging clock-stopped-early", 1, {"host's clock is used"});
}

TEST_F(OtherDrivers, NoResultDependsOnAFinishAfterAFlush) {
  for (const char* program : {"lesson-overlap", "lesson-dual-device"})
    expect(on_pocl() + awkward("HASTY_FINISH=1") + program, 0, {"Verified"});
}

TEST_F(OtherDrivers, DefaultGroupsShrinkToOneItem) {
  const std::string on = on_pocl() + awkward("KERNEL_LIMIT=1");
  for (const std::string name : {"ndrange", "matmul", "work-groups"}) {
    for (const char* kind : {"cltour-", "lesson-"}) expect(on + kind + name, 0, {"Verified"});
  }
  expect(on + "lesson-load-balance", 0, {"Verified"});
  expect(on + "lesson-fast-matmul", 0, {"tiled: these tiles are too large", "Verified"});
  // What the user asks for is never changed.
  expect(on + "cltour-work-groups --local 8", 2, {"past the limit of 1"});
  expect(on + "cltour-ndrange --global 16 --local 8", 2, {"past the limit of 1"});
}

TEST_F(OtherDrivers, DefaultSizesFitTheLeastMemoryThatOpenClAllows) {
  const std::string on = on_pocl() + awkward("BUFFER_LIMIT=1048576 LOCAL_LIMIT=1024");
  for (const char* program :
       {"cltour-queue-sync", "cltour-overlap", "lesson-overlap", "lesson-memory", "lesson-scan",
        "cltour-debugging size-in-elements --fixed", "cltour-profiling --draft 3",
        "cltour-fast-matmul --kernel best"}) {
    expect(on + program, 0, {"Verified"});
  }
  expect(on + "cltour-queue-sync --size 1048576", 2, {"past the device's memory limit of 1 MiB"});
}

TEST_F(OtherDrivers, ASlowDeviceGetsSmallMatricesAndAnOrdinaryOneTheUsual) {
  const std::string command = on_pocl() + "cltour-fast-matmul --kernel coalesced --repeat 1";
  EXPECT_EQ(json(command)["m"], 500);
  EXPECT_LE(json(awkward("ITEM_US=1000") + command)["m"].get<int>(), 62);
  EXPECT_EQ(json(awkward("ITEM_US=1000") + command + " -m 70")["m"], 70);
}

}  // namespace
