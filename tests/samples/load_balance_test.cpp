#include <cstdio>

#include "sandbox.hpp"

namespace {

class LoadBalance : public Sandbox, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Pairing, LoadBalance, testing::ValuesIn(pairings), as_test_name);

TEST_P(LoadBalance, SharesEveryRowOnce) {
  std::string command =
      paired_as(GetParam()) + "cltour-check -- cltour-load-balance -m 37 -k 9 -n 21 --repeat 1";
  if (GetParam() == "cross-platform") {
    NEEDS_OCLGRIND();
    command += " --devices pocl,oclgrind";
  }
  const auto report = json(command + " --trace trace.json");
  EXPECT_EQ(report["pairing"], GetParam());
  EXPECT_EQ(report["correct"], true);
  EXPECT_EQ(report["alone_ms"].size(), 2U);
  EXPECT_EQ(report["rows"][0].get<int>() + report["rows"][1].get<int>(), 37);

  // A row that was done twice would still be right, so count the batches of the four splits.
  std::vector<int> times_done(37);
  const auto trace = nlohmann::json::parse(read("trace.json"));
  for (const auto& event : trace["traceEvents"]) {
    std::size_t first = 0, last = 0;
    const std::string name = event["name"];
    if (std::sscanf(name.c_str(), "rows %zu to %zu", &first, &last) != 2) continue;
    for (std::size_t row = first; row <= last; ++row) ++times_done.at(row);
  }
  EXPECT_EQ(times_done, std::vector(37, 4));
}

using Shares = Sandbox;

TEST_F(Shares, MayBeNoneOrAllOrOneRow) {
  const std::string command = "cltour-load-balance -k 300 -n 70 --repeat 1 ";
  EXPECT_EQ(json(command + "-m 1")["correct"], true);
  EXPECT_EQ(json(command + "-m 40 --share 0")["rows"], nlohmann::json({0, 40}));
  EXPECT_EQ(json(command + "-m 40 --share 1")["rows"], nlohmann::json({40, 0}));
  EXPECT_EQ(json(command + "-m 40 --share 0.25")["share"], 0.25);
  for (const std::string bad : {"1.5", "-0.1", "nan", "half"})
    expect(command + "--share=" + bad, 2, {"from 0 to 1"});
  expect("cltour-load-balance -m 2000000 -k 2000000", 2, {"memory limit of"});
  expect(command + "-m 5" + broken_kernel("gemm/block.h", "row * block.stride", "0"), 1, {"WRONG"});
}

TEST_F(Shares, AHandicapIsRealWork) {
  // On this clock, each launch takes a millisecond.
  const auto run = [&](const std::string& pairing, const std::string& options) {
    return json(paired_as(pairing) + awkward("SLOWING_MS=0") +
                "cltour-load-balance -m 8 -k 8 -n 8 --repeat 1" + options);
  };
  for (const auto& [report, times] : {std::pair{run("sub-devices", ""), 3},
                                      {run("sub-devices", " --handicap 1"), 1},
                                      {run("shared-context", ""), 1}}) {
    EXPECT_EQ(report["handicap"], times);
    EXPECT_NEAR(report["alone_ms"][1], times * report["alone_ms"][0].get<double>(), 1e-6);
  }
}

TEST_F(Shares, AreCheckedInEveryRun) {
  // The first two reads are those of the library's known product, one on each device.
  for (const std::string read : {"4", "6", "13", "26"}) {
    expect(
        awkward("LOSE_READ=" + read) + "cltour-load-balance -m 8 -k 8 -n 8 --repeat 3 --share 0.5",
        1, {"WRONG"});
  }
}

}  // namespace
