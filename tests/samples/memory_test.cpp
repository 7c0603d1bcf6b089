#include "sandbox.hpp"

namespace {

using Memory = Sandbox;

// No tile, group or float4 divides 67 by 67.
const std::string odd_memory = "cltour-memory --size 67";

TEST_F(Memory, CountsEachKernelAndHoldsItAgainstTheLowerRoof) {
  const auto report = json(odd_memory);
  EXPECT_EQ(report["verified"], true);
  const double gb_s = report["bandwidth_gb_s"], gflops = report["peak_gflops"];
  std::map<std::string, std::pair<double, double>> counts;
  for (const auto& kernel : report["kernels"]) {
    const double bytes = kernel["bytes"], operations = kernel["operations"], ms = kernel["ms"];
    counts[kernel["kernel"]] = {bytes, operations};
    const double moving_ms = bytes / gb_s / 1e6, computing_ms = operations / gflops / 1e6;
    EXPECT_EQ(kernel["roof"], moving_ms > computing_ms ? "bandwidth" : "peak");
    EXPECT_NEAR(kernel["share_of_roof"], std::max(moving_ms, computing_ms) / ms, 1e-6);
  }
  EXPECT_EQ(counts.size(), 5U);
  EXPECT_EQ(counts["copy"], std::pair(8.0 * 67 * 67, 0.0));
  EXPECT_EQ(counts["transpose, padded"], counts["copy"]);
  EXPECT_EQ(counts["multiply_adds"], std::pair(8.0 * 64, 64.0 * 12 * 512 * 2));
}

TEST_F(Memory, NoticesABrokenKernel) {
  for (const auto& [name, file, from, to] : std::vector<std::array<std::string, 4>>{
           {"copy", "copy.cl", "i < count % 4", "i + 1 < count % 4"},
           {"multiply_adds", "multiply_adds.cl", "step = 0", "step = 1"},
           {"transpose, coalesced", "transpose.cl", "tile[x * pitch + y]", "tile[y * pitch + x]"},
           {"transpose, naive", "transpose.cl", "x < n && y < n", "x < n && y + 1 < n"}}) {
    expect(odd_memory + broken_kernel(file, from, to), 1, {"WRONG: " + name + ":"});
  }
}

TEST_F(Memory, AMistakeShowsOnlyIfItCostsTime) {
  for (const auto& [mistake, count] : {std::pair{"occupancy", 4U}, {"divergence", 5U}}) {
    const std::string command = fmt::format("cltour-memory --size 256 --mistake {}", mistake);
    const auto steady = json(awkward("SLOWING_MS=0") + command);
    EXPECT_EQ(steady["runs"].size(), count);
    EXPECT_EQ(steady["correct"], nullptr);
    EXPECT_TRUE(contains(steady["verdict"].get<std::string>(), "did not show")) << steady;
    const auto slowing = json(awkward("SLOWING_MS=1") + command);
    EXPECT_EQ(slowing["correct"], true);
    EXPECT_EQ(slowing["verified"], false);
  }
}

TEST_F(Memory, MakesItsMistakes) {
  // The last claim is nearly all that there is, and the others a quarter and a half of that.
  expect(on_pocl() + awkward("SHOW_LOCAL=1 LOCAL_LIMIT=33792") +
             "cltour-memory --size 256 --mistake occupancy",
         0, {"claimed 8192 local", "claimed 16384 local", "claimed 32768 local"});
  expect("cltour-memory --size 256 --mistake divergence" +
             broken_kernel("idle_lanes.cl", "i / run", "i / 256"),
         1, {"WRONG: items agree in runs of 64"});
  expect("cltour-memory --mistake occupancy --svg p.svg", 2, {"leave one out"});
}

TEST_F(Memory, KeepsWithinTheLimits) {
  expect(awkward("KERNEL_LIMIT=1") + "cltour-memory --size 16", 0);
  expect("cltour-memory --size 15", 2, {"--size"});
  expect(on_pocl() + "POCL_MEMORY_LIMIT=1 cltour-memory --size 46340", 2, {"memory limit"});
}

TEST_F(Memory, IsCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-memory --size 19"), "");
}

}  // namespace
