#include "sandbox.hpp"

namespace {

using Numbers = Sandbox;

TEST_F(Numbers, TheTreeIsWithinItsBoundWhereARunningTotalIsNot) {
  const auto report = json("cltour-numbers --size 3000001");
  EXPECT_EQ(report["verified"], true);
  EXPECT_GT(report["sums"][1]["error"], report["error_bound"]);
  EXPECT_LE(report["sums"][4]["error"], report["error_bound"]);
  EXPECT_GT(report["formulas"].back()["ulp"], 2048);
  for (const int size : {1, 6, 16385})
    expect(fmt::format("cltour-numbers --size {}", size), 0, {"Verified"});
}

TEST_F(Numbers, NoticesABrokenKernel) {
  for (const auto& [verdict, file, from, to] : std::vector<std::array<std::string, 4>>{
           // One number in three million is lost, which is less than the rounding.
           {"some whole numbers", "float_sum.cl", "i < count; ++i", "i < count - 1; ++i"},
           {"a * a - 1", "formulas.cl", "results[2] = a * b + c", "results[2] = fma(a, b, c)"},
           {"sin(x) is off", "formulas.cl", "sine, sin(x)", "sine, sin(x) * 1.000001f"},
           {"x, kept as a half", "formulas.cl", "vstore_half(in", "vstore_half_rtz(in"}}) {
    expect("cltour-numbers --size 3000001" + broken_kernel(file, from, to), 1,
           {"WRONG: " + verdict});
  }
}

TEST_F(Numbers, MakesItsMistakes) {
  expect("cltour-numbers --mistake half-total", 1, {"5000 ones add up to 2048"});
  expect("cltour-numbers --mistake half-total --size 2048", 0, {"Inconclusive"});
  const auto one_group = json("cltour-numbers --mistake atomic-sum --size 1000");
  EXPECT_EQ(one_group["correct"], nullptr);
  EXPECT_NEAR(one_group["totals"].at(0), 433, 30);
}

}  // namespace
