#include "sandbox.hpp"

namespace {

using Matmul = Sandbox;

TEST_F(Matmul, RunsThreeLocalSizes) {
  const auto runs = json("cltour-matmul")["runs"];
  ASSERT_EQ(runs.size(), 3U);
  EXPECT_EQ(runs[2]["global"], nlohmann::json({8, 4}));
  EXPECT_EQ(runs[2]["padding_items"], 14);
}

TEST_F(Matmul, MultipliesAnyShape) {
  for (const std::string shape :
       {"-m 1 -k 1 -n 1", "-m 67 -k 31 -n 13 --local 5x7", "-m 1 -k 9000 -n 2"}) {
    EXPECT_EQ(json("cltour-matmul " + shape)["correct"], true);
  }
}

TEST_F(Matmul, ExplainsAnItemAndTheGuard) {
  expect("cltour-matmul --item 4,1", 0, {"row 1, column 4", "= 10", "lets it pass"});
  expect("cltour-matmul --item 6,1", 0, {"stops it from overwriting row 2, column 0"});
  EXPECT_EQ(json("cltour-matmul --no-guard", 1)["runs"][0]["overwritten_sentinels"], 8);
  expect("cltour-matmul --no-guard -m 1 -k 300 -n 1 --local 16x16", 1, {"sentinels"});
}

TEST_F(Matmul, RefusesBadSizes) {
  expect("cltour-matmul --item 8,0", 2, {"no item (8,0)"});
  expect("cltour-matmul --local 4", 2, {"two dimensions"});
  expect("cltour-matmul --local 1024x1024", 2, {"limit"});
  expect("cltour-matmul -m 2000000 -k 2000000", 2, {"memory limit"});
}

TEST_F(Matmul, FailsOnABrokenKernelAndWritesNothing) {
  expect("cltour-matmul --out c.npy" + broken_kernel("matmul.cl", "uint i = 0", "uint i = 1"), 1,
         {"WRONG"});
  EXPECT_FALSE(fs::exists(path("c.npy")));
  expect("cltour-matmul" + broken_kernel("matmul.cl", "row >= m", "row > m"), 1, {"sentinels"});
}

TEST_F(Matmul, SaysWhereSinglePrecisionRanOut) {
  write("large.csv", "1.0,0.0\n0.0,1e30\n");
  write("small.csv", "1e-30\n");
  write("tiny.csv", "1e-60\n");
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {"large.csv",
            "Inconclusive: single precision overflowed, first at row 1, column 1 of C"},
           {"small.csv",
            "Inconclusive: single precision underflowed, first at row 0, column 0 of C"},
           {"tiny.csv",
            "Inconclusive: in tiny.csv, single precision underflowed, first at row 1, column 1"}}) {
    const std::string command = fmt::format("cltour-matmul --a {0} --b {0}", file);
    EXPECT_FALSE(contains(expect(command, 0, {message}), "Verified"));
    const auto report = json(command);
    EXPECT_EQ(report["verified"], false);
    EXPECT_EQ(report.at("correct"), nullptr);
    EXPECT_EQ(report["runs"][0].at("correct"), nullptr);
    const auto fast = json(fmt::format("cltour-fast-matmul --kernel naive --a {0} --b {0}", file));
    EXPECT_EQ(fast.at("correct"), nullptr);
    EXPECT_EQ(fast["results"][0].at("correct"), nullptr);
  }
}

}  // namespace
