#include <regex>

#include "sandbox.hpp"

namespace {

using Overlap = Sandbox;

TEST_F(Overlap, VerifiesOneChunkAndUnevenChunks) {
  for (const std::string options :
       {"--chunks 1 --work 1", "--chunks 7 --work 33", "--chunks 999 --work 2"}) {
    const auto report = json("cltour-overlap --size 1 --trace trace.json " + options);
    EXPECT_EQ(report["correct"], true);
    EXPECT_GT(report["serial_ms"], 0);
    EXPECT_GT(report["overlapped_ms"], 0);
    EXPECT_EQ(report["rates"].size(), 3U);
    EXPECT_TRUE(
        contains(read("trace.json"), fmt::format("\"download {}\"", report["chunks"].get<int>())));
  }
  expect(on_pocl() + "cltour-overlap --size 1", 0, {"no bus to hide", "the ideal"});
}

TEST_F(Overlap, SaysWhatItsGainSays) {
  // The whole job is the first six launches.
  const std::string on = on_pocl() + awkward("SLOWING_MS=0");
  const std::string command = "cltour-overlap --size 1 --work 1 --chunks 2 | tr '\\n' ' '";
  expect(on + command, 0, {"0.50x", "gain less than a tenth"});
  const std::string output = expect(on + "SLOW_START=6 " + command, 0, {"5.00x", "as here"});
  EXPECT_FALSE(contains(output, "less than"));
}

TEST_F(Overlap, DrawsABarForACommandThatTakesNoTime) {
  Timeline timeline;
  timeline.add("upload", "upload", 0, 100);
  timeline.add("compute", "compute", 100, 100);
  save_timelines({timeline}, path("picture.svg"), "");
  EXPECT_TRUE(std::regex_search(read("picture.svg"), std::regex(R"(width="4.0".*<title>compute)")));
}

TEST_F(Overlap, RefusesTooMuchAndFailsOnABrokenKernel) {
  expect("cltour-overlap --size 9000000", 2, {"memory limit of"});
  expect("cltour-overlap --chunks 0", 2, {"--chunks"});
  expect("cltour-overlap --size 1" + broken_kernel("scramble.cl", "i >= count", "i >= count - 1"),
         1, {"WRONG"});
}

TEST_F(Overlap, IsCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-overlap --work 1 --chunks 3"), "");
}

TEST_F(Overlap, ChecksEveryRun) {
  // Eight reads measure the rates, and each version then runs six times.
  for (const std::string read : {"10", "14", "17", "20"}) {
    expect(awkward("LOSE_READ=" + read) + "cltour-overlap --size 1 --chunks 1 --work 1", 1,
           {"WRONG"});
  }
}

}  // namespace
