// The library's kernels for CPUs, and the rule that chooses among them.
#include <random>
#include <set>

#include "gemm/internal/multiplier.hpp"
#include "sandbox.hpp"

namespace {

class GemmOnACpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!target.is_cpu) GTEST_SKIP() << "the device is not a CPU";
    if ((device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) == 0)
      GTEST_SKIP() << "the device flushes denormals to zero";
  }

  static gemm::Plan plan_for(const gemm::Problem& problem, const gemm::Target& on) {
    return gemm::choose_plan(problem, on, [](const gemm::Plan&) { return true; }).value();
  }

  // Multiplies numbers of every size by a B that picks one of them for each element of C.
  void expect_exact(const std::function<void(const gemm::Product&)>& multiply,
                    const gemm::Shape& shape, bool transposed) {
    const auto [m, k, n] = shape;
    std::vector<float> a(m * k), b(k * n), c = poisoned(m * n), expected(m * n);
    for (float& value : a)
      value = std::ldexp(static_cast<float>(random() >> 8), static_cast<int>(random() % 250) - 170);
    for (std::size_t col = 0; col < n; ++col) {
      const std::size_t picked = col == 0 ? k - 1 : random() % k;
      b[picked * n + col] = 1;
      for (std::size_t row = 0; row < m; ++row)
        expected[row * n + col] = a[transposed ? picked * m + row : row * k + picked];
    }
    MatrixView view_of_a{buffer_from(context, a), m, k};
    if (transposed) std::swap(view_of_a.rows, view_of_a.cols), view_of_a.transposed = true;
    const cl::Buffer on_c = buffer_from(context, c);
    multiply(gemm::checked_product(view_of_a, {buffer_from(context, b), k, n}, {on_c, m, n}));
    queue.enqueueReadBuffer(on_c, CL_TRUE, 0, bytes_of(c), c.data());
    EXPECT_TRUE(c == expected) << m << "x" << k << "x" << n << (transposed ? ", transposed" : "");
  }

  std::mt19937 random{5};
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device};
  gemm::Target target = gemm::target_for(device);
};

// The shapes cross each limit in the two kernels: strips, passes, chunks, slabs, blocks, copies.
TEST_F(GemmOnACpu, PicksElementsExactlyHoweverTheWorkIsCut) {
  for (const std::size_t units : {1, 6}) {
    target.units = units;
    gemm::Multiplier multiplier(context, target);
    const auto multiply = [&](const gemm::Product& p) { multiplier.enqueue(queue, p); };
    for (const gemm::Shape shape : {gemm::Shape{1, 50, 1},
                                    {6, 8300, 1},
                                    {37, 8300, 3},
                                    {16500, 11, 1},
                                    {1101, 259, 31},
                                    {7, 803, 2500},
                                    {301, 1030, 210},
                                    {50, 140, 900}}) {
      for (const bool transposed : {false, true}) expect_exact(multiply, shape, transposed);
    }
  }
}

TEST_F(GemmOnACpu, LeavesItemsIdleRatherThanGiveThemTooFewRows) {
  gemm::Launcher launcher(context, target);
  gemm::BuiltPlan plan = launcher.build(plan_for({{40, 50, 3}, false}, target));
  plan.grid.elements[1] = 5;
  gemm::ScratchPool pool;
  expect_exact([&](const gemm::Product& p) { launcher.enqueue(queue, plan, p, pool); }, {40, 50, 3},
               true);
}

TEST_F(GemmOnACpu, NeedsFewProgramsForAllShapesAndLayouts) {
  target.vector_width = 8;
  std::set<std::pair<std::string, gemm::Parameters>> programs;
  const auto side = [&] { return std::size_t{1} + random() % (std::size_t{1} << random() % 14); };
  for (int round = 0; round < 2000; ++round) {
    const gemm::Plan plan =
        plan_for({{side(), side(), side()}, round % 2 == 0, round % 4 < 2}, target);
    programs.emplace(plan.kernel, plan.parameters);
  }
  EXPECT_EQ(programs.size(), 3U);
}

TEST_F(GemmOnACpu, ReadsATransposedThinAAsItLies) {
  EXPECT_EQ(plan_for({{2048, 2048, 16}, false}, target).kernel, "cpu-thin");
  EXPECT_EQ(plan_for({{2048, 2048, 16}, true}, target).kernel, "cpu-direct");
}

TEST_F(GemmOnACpu, FollowsItsTuningWhereBIsWide) {
  const std::vector<gemm::Parameters> candidates = gemm::cpu_direct_candidates(target);
  const auto block_k = [](const gemm::Target& on, std::size_t n) {
    return plan_for({{500, 500, n}}, on).parameters.at("BLOCK_K");
  };
  const gemm::Target tuned = gemm::target_for(device, {{"cpu-direct", candidates.at(6)}});
  EXPECT_NE(block_k(target, 1024), 256U);
  EXPECT_EQ(block_k(tuned, 1024), 256U);
  EXPECT_EQ(block_k(tuned, 40), block_k(target, 40));
}

}  // namespace
