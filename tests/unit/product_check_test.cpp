#include <random>
#include <utility>

#include "sandbox.hpp"
#include "support/verify/product_check.hpp"

namespace {

TEST(ProductCheck, CatchesOneWrongElementOfALargeProduct) {
  const Operands operands = random_operands(600, 500, 480);
  Matrix c{600, 480, std::vector<float>(600 * 480)};
  for (std::size_t row = 0; row < 600; ++row) {
    for (std::size_t i = 0; i < 500; ++i) {
      const float a = operands.a.at(row, i);
      const float* b = operands.b.values.data() + i * 480;
      float* out = c.values.data() + row * 480;
      for (std::size_t col = 0; col < 480; ++col) out[col] += a * b[col];
    }
  }
  const Verdict right = check_product(operands, c).verdict;
  EXPECT_TRUE(right.correct && contains(right.text, "checksummed")) << right.text;

  std::mt19937 random(2);
  for (const float error : {0.002F, -0.002F, 0.002F, NAN, INFINITY}) {
    Matrix wrong = c;
    wrong.values[random() % wrong.values.size()] += error;
    EXPECT_FALSE(check_product(operands, wrong).verdict.correct) << error;
  }
}

// C as a kernel would compute it, from the terms that `keep` lets through, in runs of `slab` terms.
Matrix multiplied(const Operands& operands, const std::function<bool(std::size_t)>& keep,
                  std::size_t slab = max_extent) {
  Matrix c{operands.m(), operands.n(), std::vector<float>(operands.m() * operands.n())};
  for (std::size_t at = 0; at < c.values.size(); ++at) {
    float sum = 0;
    for (std::size_t i = 0; i < operands.k(); ++i) {
      if (keep(i))
        sum += operands.a.values[at / c.cols * operands.k() + i] *
               operands.b.values[i * c.cols + at % c.cols];
      if (i % slab == slab - 1 || i + 1 == operands.k()) c.values[at] += std::exchange(sum, 0);
    }
  }
  return c;
}

bool all_terms(std::size_t /*term*/) {
  return true;
}

Operands filled_by(std::size_t k, const std::function<float()>& next) {
  Operands operands{{2, k, std::vector<float>(2 * k)}, {k, 2, std::vector<float>(2 * k)}};
  std::ranges::generate(operands.a.values, next);
  std::ranges::generate(operands.b.values, next);
  return operands;
}

TEST(ProductCheck, SeesAHundredthOfALongSum) {
  std::mt19937 random(5);
  std::normal_distribution<float> normal;
  for (const std::size_t k : {100, 30'000, 1'000'000}) {
    for (const bool positive : {false, true}) {
      SCOPED_TRACE(fmt::format("k {}, positive {}", k, positive));
      const Operands operands =
          filled_by(k, [&] { return positive ? std::abs(normal(random)) : normal(random); });
      for (const std::size_t slab : {max_extent, std::size_t{16}, std::size_t{500}}) {
        const Verdict right =
            check_product(operands, multiplied(operands, all_terms, slab)).verdict;
        EXPECT_TRUE(right.correct && right.conclusive) << right.text;
      }
      EXPECT_FALSE(
          check_product(operands, multiplied(operands, [](std::size_t i) { return i % 100 != 7; }))
              .verdict.correct);
      EXPECT_FALSE(
          check_product(operands,
                        multiplied(operands, [k](std::size_t i) { return i < k - k / 100; }))
              .verdict.correct);
      EXPECT_FALSE(check_product(operands, {2, 2, {0, 0, 0, 0}}).verdict.correct);
    }
  }
}

// Equal terms round the same way every time, so a right sum of a million is off by over a
// hundredth.
TEST(ProductCheck, SaysWhenItHasNoPower) {
  const Operands operands = filled_by(1'000'000, [] { return 0.1F; });
  for (const std::size_t slab : {max_extent, std::size_t{16}, std::size_t{1000}}) {
    const Verdict verdict = check_product(operands, multiplied(operands, all_terms, slab)).verdict;
    EXPECT_TRUE(verdict.correct && !verdict.conclusive && contains(verdict.text, "no power"))
        << verdict.text;
  }
  EXPECT_FALSE(check_product(operands, {2, 2, {0, 0, 0, 0}}).verdict.correct);
}

TEST(ProductCheck, NeedsPowerInEveryRow) {
  Operands operands = filled_by(1'000'000, [] { return 0.1F; });
  std::fill_n(operands.a.values.begin() + 1, operands.k() - 1, 0);  // The first row is easy.
  const Verdict verdict = check_product(operands, multiplied(operands, all_terms)).verdict;
  EXPECT_TRUE(verdict.correct && !verdict.conclusive) << verdict.text;
}

TEST(ProductCheck, KnowsTheSignOfAnInfinity) {
  const Operands operands{{2, 1, {INFINITY, 1}}, {1, 1, {2}}};
  EXPECT_TRUE(check_product(operands, {2, 1, {INFINITY, 2}}).verdict.correct);
  EXPECT_FALSE(check_product(operands, {2, 1, {-INFINITY, 2}}).verdict.correct);
}

TEST(ProductCheck, AllowsADeviceToFlushDenormalInputs) {
  const Operands operands{{1, 2, {1e-40F, 1e-20F}}, {2, 1, {1e30F, 1e10F}}};
  EXPECT_TRUE(check_product(operands, {1, 1, {2e-10F}}).verdict.correct);
  EXPECT_TRUE(check_product(operands, {1, 1, {1e-10F}}).verdict.correct);
  EXPECT_FALSE(check_product(operands, {1, 1, {0}}).verdict.correct);
  EXPECT_FALSE(check_product(operands, {1, 1, {INFINITY}}).verdict.correct);
}

}  // namespace
