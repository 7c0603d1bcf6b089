#include <cmath>
#include <random>

#include "gemm/multiplier.hpp"
#include "sandbox.hpp"
#include "support/verify/product_check.hpp"

namespace {

// A matrix in the middle of a larger buffer of poison. A read outside it spoils the product.
struct Fenced {
  static constexpr std::size_t margin = 4096;

  Fenced(const cl::Context& context, const std::vector<float>& values)
      : contents(poisoned(values.size() + 2 * margin)) {
    std::ranges::copy(values, contents.begin() + margin);
    whole = buffer_from(context, contents);
    const cl_buffer_region region{margin * sizeof(float), bytes_of(values)};
    inside = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  std::vector<float> read(const cl::CommandQueue& queue) {
    queue.enqueueReadBuffer(whole, CL_TRUE, 0, bytes_of(contents), contents.data());
    EXPECT_TRUE(std::all_of(contents.begin(), contents.begin() + margin, is_poison));
    EXPECT_TRUE(std::all_of(contents.end() - margin, contents.end(), is_poison));
    return {contents.begin() + margin, contents.end() - margin};
  }

  std::vector<float> contents;
  cl::Buffer whole, inside;
};

class Gemm : public Sandbox {
 protected:
  gemm::Multiplier multiplier(const std::string& name) const {
    return {queue, gemm::choose(gemm::step_named(name), queue, kernels), kernels};
  }

  Matrix product_of(gemm::Multiplier& multiplier, const Operands& operands) const {
    const Fenced a(context, operands.a.values);
    const Fenced b(context, operands.b.values);
    Fenced c(context, poisoned(operands.m() * operands.n()));
    multiplier.enqueue({a.inside, b.inside, c.inside}, {operands.m(), operands.k(), operands.n()});
    return {operands.m(), operands.n(), c.read(queue)};
  }

  void expect_right(gemm::Multiplier& multiplier, std::size_t m, std::size_t k,
                    std::size_t n) const {
    const Operands operands = random_operands(m, k, n);
    const Verdict verdict = check_product(operands, product_of(multiplier, operands)).verdict;
    EXPECT_TRUE(verdict.correct) << format_size({m, k, n}) << ": " << verdict.text;
  }

  const fs::path kernels = SOURCE_DIR "/kernels/gemm";
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device};
};

Texts step_names() {
  Texts names;
  for (const gemm::Step& step : gemm::steps()) names.push_back(step.name);
  return names;
}

class EveryStep : public Gemm, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const std::string reason = gemm::reason_against(gemm::step_named(GetParam()), device);
    if (!reason.empty()) GTEST_SKIP() << reason;
  }
};

INSTANTIATE_TEST_SUITE_P(Gemm, EveryStep, testing::ValuesIn(step_names()), as_test_name);

TEST_P(EveryStep, IsRightAroundEachTileEdge) {
  gemm::Multiplier step = multiplier(GetParam());
  Size sides = {1, 2, 3, 37, 131, 257};
  for (const auto& [name, tile] :
       gemm::choose(gemm::step_named(GetParam()), queue, kernels).parameters) {
    for (const std::size_t side : {tile - 1, tile, tile + 1}) {
      if (side == 0) continue;
      expect_right(step, side, 5, 3);
      expect_right(step, 3, side, 5);
      expect_right(step, 5, 1, side);
      if (side < 300) sides.push_back(side);
    }
  }
  std::mt19937 random(3);
  const auto any = [&] { return sides[random() % sides.size()]; };
  for (int round = 0; round < 20; ++round) {
    const Size shape = {any(), any(), any()};
    expect_right(step, shape[0], shape[1], shape[2]);
  }
  expect_right(step, 1, 1, 1);

  step.scratch_allowance = 16 << 10;  // Small enough to cut each of the three sides into blocks.
  expect_right(step, 261, 250, 270);
}

// The lesson launches each step by itself, and hands only very thin matrices to the library.
TEST_P(EveryStep, IsRightAsTheLessonLaunchesIt) {
  for (const std::string shape :
       {"-m 1 -k 1 -n 1", "-m 131 -k 1100 -n 67", "-m 7 -k 17 -n 513", "-m 1 -k 1000003 -n 2"}) {
    expect("cltour-fast-matmul --repeat 1 --kernel " + GetParam() + " " + shape, 0, {"Verified"});
  }
}

TEST_P(EveryStep, FailsItsCheckWhenBroken) {
  std::string file = "gemm/" + GetParam() + ".cl";
  std::ranges::replace(file, '-', '_');
  const std::string broken =
      broken_kernel(file, "//", "#define get_global_id(d) 0u\n#define get_group_id(d) 0u\n//");
  EXPECT_EQ(json("cltour-fast-matmul -m 300 -k 9 -n 300 --kernel " + GetParam() + broken,
                 1)["results"][0]["correct"],
            false);
}

TEST_F(Gemm, EveryCandidateOfTheBestStepIsRight) {
  const gemm::Step& best = *gemm::choose_best(queue, kernels, {}, 1000).step;
  for (const gemm::Parameters& parameters : gemm::fitting_parameters(best, device)) {
    SCOPED_TRACE(gemm::format_parameters(parameters));
    gemm::Multiplier step(queue, {&best, parameters}, kernels);
    expect_right(step, 25, 530, 261);
  }
}

TEST_F(Gemm, ThinMatricesDoNotBlowUpMemory) {
  for (const Size& shape : {Size{1, 3000000, 1}, Size{9000000, 1, 1}, Size{1, 1, 9000000}}) {
    const gemm::Step& best = *gemm::choose_best(queue, kernels, {}, shape[1]).step;
    gemm::Multiplier step = multiplier(best.name);
    const auto [m, k, n] = gemm::Shape{shape[0], shape[1], shape[2]};
    expect_right(step, m, k, n);
    const gemm::Packing packing =
        *best.layout(gemm::choose(best, queue, kernels).parameters).packing;
    const gemm::Shape block = gemm::block_for(packing, {m, k, n}, device)
                                  .value_or(gemm::Shape{m, std::min(k, packing.most_k), n});
    const std::size_t floats =
        (round_up(block.m, packing.tile_m) + round_up(block.n, packing.tile_n)) *
        round_up(block.k, packing.tile_k);
    EXPECT_LE(floats * sizeof(float), 72U << 20);
  }
}

TEST_F(Gemm, TensorCoresAreAsAccurateAsThePortableKernel) {
  const std::string reason = gemm::reason_against(gemm::step_named("tensor-cores"), device);
  if (!reason.empty()) GTEST_SKIP() << reason;
  gemm::Multiplier tensor = multiplier("tensor-cores");
  gemm::Multiplier portable = multiplier("double-buffered");
  std::mt19937 random(4);
  for (const std::size_t k : {256, 1000, 4096}) {
    for (const int spread : {0, 10, 40}) {
      Operands operands = random_operands(64, k, 64);
      for (Matrix* matrix : {&operands.a, &operands.b}) {
        for (float& value : matrix->values)
          value = std::ldexp(value, static_cast<int>(random() % (2 * spread + 1)) - spread);
      }
      const double ours = check_product(operands, product_of(tensor, operands)).max_error;
      const double theirs = check_product(operands, product_of(portable, operands)).max_error;
      fmt::print("k {}, exponents within {}: {:.2e} against {:.2e}\n", k, spread, ours, theirs);
      EXPECT_LE(ours, theirs);
    }
  }

  Operands odd = random_operands(2, 256, 1);
  odd.a.values[0] = INFINITY;
  odd.a.values[256] = NAN;
  const Matrix c = product_of(tensor, odd);
  EXPECT_TRUE(std::isnan(c.values[0]) && std::isnan(c.values[1]));
  EXPECT_EQ(gemm::choose_best(queue, kernels, {}, 256, odd.a.values, odd.b.values).step->name,
            "double-buffered");
}

}  // namespace
