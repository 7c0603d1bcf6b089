#include "sandbox.hpp"

namespace {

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
           {": 0 findings"});
    expect(awkward("COPY_AT_ENQUEUE=1") + command, 0, {"Verified"});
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
