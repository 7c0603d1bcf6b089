// Samples 7 and 8.
#include "sandbox.hpp"

namespace {

using QueueSync = Sandbox;

TEST_F(QueueSync, RunsEveryRightWay) {
  const auto report = json("cltour-queue-sync");
  EXPECT_EQ(report["correct"], true);
  ASSERT_EQ(report["runs"].size(), 6U);
  for (const auto& run : report["runs"]) {
    const std::string way = run["sync"];
    EXPECT_EQ(json("cltour-queue-sync --size 1001 --sync " + way)["runs"].size(), 1U);
  }
}

TEST_F(QueueSync, ForcesEachMistakeEveryTimeOnPocl) {
  for (const std::string mistake : {"--sync none", "--omit upload-wait", "--omit kernel-event"}) {
    for (int run = 0; run < 3; ++run) {
      EXPECT_EQ(json(on_pocl() + "cltour-queue-sync " + mistake, 1)["correct"], false);
    }
    // Another runtime may keep the order, and the sample must then say so.
    const ProcessResult result = sh("cltour-queue-sync " + mistake);
    EXPECT_TRUE(contains(result.out, result.exit_code == 0 ? "did not reorder" : "stale"))
        << result.out << result.err;
  }
}

TEST_F(QueueSync, MistakesDoNotHangOnOclgrind) {
  NEEDS_OCLGRIND();
  for (const std::string mistake : {"--sync none", "--omit upload-wait", "--omit kernel-event"}) {
    EXPECT_TRUE(
        contains(sh("CLTOUR_DEVICE= oclgrind cltour-queue-sync " + mistake).out, "elements"));
  }
}

TEST_F(QueueSync, RefusesBadOptionsAndFailsOnABrokenKernel) {
  expect("cltour-queue-sync --sync luck", 2, {"barrier, events"});
  expect("cltour-queue-sync --sync finish --omit upload-wait", 2, {"barrier chain"});
  expect("cltour-queue-sync" + broken_kernel("add_multiply.cl", "a[i] * b[i]", "a[i]"), 1,
         {"WRONG"});
}

class DualDevice : public Sandbox, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Pairing, DualDevice, testing::ValuesIn(pairings), as_test_name);

TEST_P(DualDevice, WaitsForTheMarkerOrShowsWhyItMust) {
  Texts choices = {""};
  if (GetParam() == "cross-platform") {
    NEEDS_OCLGRIND();
    choices = {" --devices pocl,oclgrind", " --devices oclgrind,pocl"};
  }
  for (const std::string& choice : choices) {
    const std::string command = paired_as(GetParam()) + "cltour-dual-device" + choice;
    const auto report = json(command);
    EXPECT_EQ(report["pairing"], GetParam());
    EXPECT_EQ(report["correct"], true);
    expect(paired_as(GetParam()) + "cltour-check -- cltour-dual-device" + choice, 0,
           {"0 findings"});
    EXPECT_EQ(json(command + " --sync none", 1)["correct"], false);
    expect(command + broken_kernel("add_multiply.cl", "a[i] + b[i]", "a[i]"), 1, {"WRONG"});
  }
}

using TwoDevices = Sandbox;

TEST_F(TwoDevices, AGpuIsPairedWithACpu) {
  if (device_kind(select_device()) != "GPU") GTEST_SKIP() << "the device under test is no GPU";
  expect("cltour-dual-device", 0, {"(GPU, ", "(CPU, "});
  expect("cltour-dual-device --devices cpu,gpu --size 1000000", 0, {"Verified"});
  expect("cltour-dual-device --devices cpu,gpu --size 7", 0, {"Verified"});
  expect("cltour-dual-device --sync none", 1, {"stale"});
}

TEST_F(TwoDevices, AreChosenOrRefused) {
  EXPECT_EQ(json("cltour-dual-device --devices 0,0")["pairing"], "one-device");
  expect("cltour-dual-device --devices 0", 2, {"two devices"});
  expect("cltour-dual-device --devices 0,42", 2, {"no device matches '42'"});
}

}  // namespace
