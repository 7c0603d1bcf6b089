// Inputs for which a loop in floats makes no error, or next to none. Nor may any kernel of ours.
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "gemm/internal/launcher.hpp"
#include "sandbox.hpp"

namespace {

class GemmExactness : public Sandbox {
 protected:
  struct Case {
    gemm::Shape shape;
    gemm::Plan plan;
  };

  std::vector<Case> cases() const {
    const auto by_the_rule = [](const gemm::Shape& shape, const gemm::Target& on) {
      return Case{shape, gemm::choose_plan({shape}, on, [](auto&) { return true; }).value()};
    };
    gemm::Target portable_gpu = gemm::target_for(device, {}, Gemm::Instructions::portable);
    portable_gpu.is_cpu = false;
    const gemm::Shape square{130, 270, 140};
    std::vector<Case> all = {
        {square, gemm::last_resort_plan()},
        {square, gemm::double_buffered_plan(gemm::double_buffered_candidates(target).at(0))}};
    for (const gemm::Shape shape : {square, {300, 1500, 1}, {1, 1500, 300}, {20, 9000, 20}}) {
      all.push_back(by_the_rule(shape, target));
      all.push_back(by_the_rule(shape, portable_gpu));
    }
    for (const gemm::Parameters& sizes : gemm::tensor_candidates(target))
      all.push_back({square, gemm::tensor_plan(sizes)});
    if (target.tensor_cores) {
      all.push_back(by_the_rule({1024, 1024, 1024}, target));
      all.push_back(by_the_rule({300, 5000, 400}, target));
    }
    if (target.wgmma) all.push_back({square, gemm::wgmma_plan()});
    return all;
  }

  /// Each sum has one term that is not zero, since B has one number in each column, or else A has
  /// one in each row. Returns the largest error, in units of the last place.
  double worst_error(gemm::BuiltPlan& plan, const gemm::Shape& shape, bool b_is_sparse,
                     const std::function<float()>& dense, const std::function<float()>& sparse) {
    const auto [m, k, n] = shape;
    std::vector<float> a(m * k), b(k * n), c = poisoned(m * n);
    std::ranges::generate(b_is_sparse ? a : b, dense);
    std::vector<std::size_t> term(b_is_sparse ? n : m);
    for (std::size_t line = 0; line < term.size(); ++line) {
      term[line] = random() % k;
      (b_is_sparse ? b[term[line] * n + line] : a[line * k + term[line]]) = sparse();
    }
    const cl::Buffer on_c = buffer_from(context, c);
    launcher.enqueue(queue, plan,
                     gemm::checked_product({buffer_from(context, a), m, k},
                                           {buffer_from(context, b), k, n}, {on_c, m, n}),
                     pool);
    queue.enqueueReadBuffer(on_c, CL_TRUE, 0, bytes_of(c), c.data());
    double worst = 0;
    for (std::size_t at = 0; at < m * n; ++at) {
      const std::size_t row = at / n, col = at % n, i = term[b_is_sparse ? col : row];
      const double exact = double{a[row * k + i]} * b[i * n + col];
      const double error = std::abs(c[at] - exact) / std::ldexp(1.0, std::ilogb(exact) - 23);
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
    return worst;
  }

  /// Numbers of either sign, from `size` to twice that, whose 24 bits are all in use.
  std::function<float()> around(float size) {
    return [this, size] {
      return size *
             std::bit_cast<float>(static_cast<std::uint32_t>(random() & 0x807FFFFF) | 0x3F800000);
    };
  }

  std::mt19937 random{5};
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device};
  const gemm::Target target = gemm::target_for(device);
  gemm::Launcher launcher{context, target};
  gemm::ScratchPool pool;
};

TEST_F(GemmExactness, HoldsForEveryKernelThatTheLibraryCanChoose) {
  const auto one = [] { return 1.0F; };
  const auto whole = [this] { return static_cast<float>(1 + random() % 0xFFFFFF); };
  const auto of_any_size = [this] {
    return around(std::ldexp(1.0F, static_cast<int>(random() % 252) - 125))();
  };
  for (const Case& one_case : cases()) {
    gemm::BuiltPlan plan = launcher.build(one_case.plan);
    for (const bool b_is_sparse : {true, false}) {
      SCOPED_TRACE(
          fmt::format("{} at {}", plan.kernel,
                      format_size({one_case.shape.m, one_case.shape.k, one_case.shape.n})));
      const auto error = [&](const auto& dense, const auto& sparse) {
        return worst_error(plan, one_case.shape, b_is_sparse, dense, sparse);
      };
      EXPECT_EQ(error(around(1), one), 0);
      EXPECT_EQ(error(whole, one), 0);
      EXPECT_EQ(error(of_any_size, one), 0);
      EXPECT_LE(error(around(1), around(1)), 3);
      EXPECT_LE(error(around(1e-36F), around(1e30F)), 3);
      EXPECT_LE(error(around(1e30F), around(1e-36F)), 3);
      // The smallest and the largest numbers that tensor cores are given.
      EXPECT_LE(error(around(0x1p-60F), around(0x1p-60F)), 3);
      EXPECT_LE(error(around(0x1p60F), around(0x1p61F)), 3);
    }
  }
}

}  // namespace
