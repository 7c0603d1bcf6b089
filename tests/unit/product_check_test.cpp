#include <random>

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

}  // namespace
