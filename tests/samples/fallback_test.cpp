// A kernel that the driver dislikes gives way to a plainer one, and the product is still right.
#include "gemm/internal/plan.hpp"
#include "sandbox.hpp"
#include "support/tuning/tuning_file.hpp"

namespace {

class Fallback : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  /// What ran, such as "direct ASYNC_COPIES=1 ...", if the driver dislikes that text in a build.
  std::string kernel_despite(const std::string& text, const std::string& shape) const {
    const auto report = json(awkward(GetParam() + "='" + text + "'") + best + shape);
    EXPECT_EQ(report["correct"], true);
    return fmt::format("{} {}", report["results"][0]["kernel"].get<std::string>(),
                       format_parameters(report["results"][0]["parameters"]));
  }

  const std::string best = "cltour-fast-matmul --kernel best --repeat 1 ";
  const gemm::Target target = gemm::target_for(select_device());
};

INSTANTIATE_TEST_SUITE_P(Gemm, Fallback, testing::Values("NO_BUILD", "NO_LAUNCH", "NO_EFFECT"),
                         as_test_name);

TEST_P(Fallback, EndsAtAKernelThatAnyDeviceRuns) {
  // Every other kernel of a CPU's, or of a GPU's, has this macro.
  const std::string macro = target.is_cpu ? "WIDTH" : "TILE_K";
  for (const std::string shape : {"-m 70 -k 90 -n 50", "-m 300 -k 400 -n 1"}) {
    EXPECT_FALSE(kernel_despite("nothing", shape).starts_with("packed"));
    EXPECT_TRUE(kernel_despite(macro, shape).starts_with("packed"));
  }
}

TEST_P(Fallback, GoesFromAThinKernelToTheNextBest) {
  const std::string next =
      kernel_despite(target.is_cpu ? "MOST_COLS" : "LOADS", "-m 300 -k 400 -n 1");
  EXPECT_TRUE(next.starts_with(target.is_cpu ? "cpu-direct" : "direct")) << next;
}

TEST_P(Fallback, FailsWithAMessageIfNoKernelIsLeft) {
  const ProcessResult result = sh(awkward(GetParam() + "=-D") + best + "-m 70 -k 90 -n 50");
  EXPECT_TRUE(result.exit_code == 1 || result.exit_code == 3) << result.exit_code;
  const std::map<std::string, std::string> causes = {{"NO_BUILD", "cannot compile"},
                                                     {"NO_LAUNCH", "CL_OUT_OF_RESOURCES"},
                                                     {"NO_EFFECT", "known product"}};
  EXPECT_TRUE(contains(result.err, causes.at(GetParam()))) << result.err;
}

TEST_P(Fallback, GivesUpOneFeatureOfNvidiasAtATime) {
  if (!target.wgmma) GTEST_SKIP() << "needs an NVIDIA GPU of compute capability 9.0";
  const std::string large = "-m 2048 -k 512 -n 2048";
  EXPECT_TRUE(contains(kernel_despite("nothing", large), "WGMMA"));
  const std::string next = kernel_despite("WGMMA", large);
  EXPECT_TRUE(next.starts_with("tensor-cores") && !contains(next, "WGMMA")) << next;
  EXPECT_TRUE(kernel_despite("WARP_M", large).starts_with("direct"));
  EXPECT_TRUE(contains(kernel_despite("ASYNC_COPIES=1", "-m 70 -k 90 -n 50"), "ASYNC_COPIES=0"));
  EXPECT_EQ(
      json(awkward("BINARIES=1") + best + large)["results"][0].at("parameters").count("WGMMA"), 0U);
}

using ChangedKernels = Sandbox;

TEST_F(ChangedKernels, AreNotHiddenByAFallback) {
  const std::string best = "cltour-fast-matmul --kernel best --repeat 1 -m 70 -k 90 -n 50";
  expect(best + broken_kernel("gemm/block.h", "out.alpha * sum", "2 * sum"), 1, {"WRONG"});
  expect(best + broken_kernel("gemm/block.h", "out.alpha * sum", "no_such_name"), 1,
         {"no_such_name"});
}

}  // namespace
