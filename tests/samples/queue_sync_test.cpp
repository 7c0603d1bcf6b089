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

TEST_F(QueueSync, RefusesBadOptionsAndFailsOnABrokenKernel) {
  expect("cltour-queue-sync --sync luck", 2, {"barrier, events"});
  expect("cltour-queue-sync --sync finish --omit upload-wait", 2, {"barrier chain"});
  expect("cltour-queue-sync" + broken_kernel("add_multiply.cl", "a[i] * b[i]", "a[i]"), 1,
         {"WRONG"});
}

}  // namespace
