// A mistake that is made on request may leave the result right. That verifies nothing.
#include "sandbox.hpp"

namespace {

class HiddenMistake : public Sandbox {
 protected:
  void expect_hidden(const std::string& command, const std::string& why) const {
    const std::string output =
        expect(command, 0, {"Inconclusive: the mistake did not show this time, because " + why});
    EXPECT_FALSE(contains(output, "Verified")) << command;
    const auto report = json(command);
    EXPECT_EQ(report.at("correct"), nullptr) << command;
    EXPECT_EQ(report["verified"], false) << command;
    EXPECT_FALSE(contains(report.dump(), "\"correct\":true")) << report;
  }
};

TEST_F(HiddenMistake, BecauseOfTheSize) {
  expect_hidden("cltour-matmul --no-guard --local 3x3", "the groups fit C exactly");
  expect_hidden("cltour-work-groups --mistake no-barrier --local 1", "a group of one item");
  expect_hidden("cltour-work-groups --mistake across-groups --size 3", "there is only one group");
  expect_hidden("cltour-images --mistake row-pitch --size 64x1", "a picture of one row");
  expect_hidden("cltour-atomics --mistake lost-updates --size 1", "no two items");
}

TEST_F(HiddenMistake, BecauseOfTheDriver) {
  expect_hidden(on_pocl() + "cltour-svm --mistake no-map --size 100", "this driver keeps no");
  NEEDS_OCLGRIND();
  for (const std::string mistake : {"--sync none", "--omit upload-wait", "--omit kernel-event"}) {
    expect_hidden("CLTOUR_DEVICE= oclgrind cltour-queue-sync " + mistake,
                  "this runtime did not reorder");
  }
}

TEST_F(HiddenMistake, BecauseTheKernelWasChanged) {
  expect_hidden("cltour-debugging offset-guard" +
                    broken_kernel("debugging.cl", "// The", "#undef FIXED\n#define FIXED\n// The"),
                "this kernel's result");
  expect_hidden("cltour-binaries --mistake stale --rounds 8" +
                    broken_kernel("stir.cl", "//", "#undef ROUNDS\n#define ROUNDS 9\n//"),
                "the old binary");
}

}  // namespace
