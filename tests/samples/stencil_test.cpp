#include "sandbox.hpp"

namespace {

using Stencil = Sandbox;

TEST_F(Stencil, MatchesTheHostAtSizesAroundAGroup) {
  for (const char* size : {"3x3", "3x70", "64x16", "65x17", "131x5"}) {
    const auto report = json(fmt::format("cltour-stencil --size {} --steps 7", size));
    EXPECT_EQ(report["verified"], true);
    EXPECT_EQ(report["results"].size(), 3U);
  }
  expect(awkward("KERNEL_LIMIT=1") + "cltour-stencil --size 9x7 --steps 4", 0, {"Verified"});
  for (const char* size : {"2x9", "9", "4x4x4"})
    expect(fmt::format("cltour-stencil --size {}", size), 2, {"each from 3"});
  expect("cltour-stencil --size 50000x50000", 2, {"past the limit"});
}

TEST_F(Stencil, NoticesABrokenKernelAndSavesOnlyARightPlate) {
  const std::string command = "cltour-stencil --size 131x37 --out plate.png";
  for (const auto& [kernel, from, to] : std::vector<std::array<std::string, 3>>{
           {"plain", "now[i + 1], now[i - width]", "now[i - 1], now[i - width]"},
           {"tiled", "x, y + reach", "x, y"},
           {"columns", "top + row - 1, width", "top + row, width"}}) {
    expect(command + broken_kernel("heat.cl", from, to), 1, {"WRONG: with " + kernel});
  }
  EXPECT_FALSE(fs::exists(path("plate.png")));
  expect(command, 0);
  EXPECT_EQ(read("plate.png").substr(12, 12), std::string("IHDR\0\0\0\x83\0\0\0\x25", 12));
}

TEST_F(Stencil, MakesItsMistakes) {
  expect("cltour-stencil --mistake no-halo", 1, {"no heat crosses"});
  expect("cltour-stencil --mistake unstable --steps 5", 1, {"between 0 and 100"});
  expect("cltour-stencil --mistake no-halo --size 3x3", 0, {"Inconclusive"});
  NEEDS_REWRITER();
  expect("cltour-check -- cltour-stencil --mistake in-place --steps 2", 1,
         {"kernel-race", "the same memory"});
  expect("cltour-check -- cltour-stencil --mistake unstable", 1,
         {"of kernel plain stores a NaN", "too large a time step"});
}

}  // namespace
