#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/verify/verify.hpp"

namespace cltour {

/// Row-major: the elements of a row lie side by side.
struct Matrix {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::vector<float> values;

  float at(std::size_t row, std::size_t col) const { return values[row * cols + col]; }
};

inline Matrix random_matrix(std::size_t rows, std::size_t cols, std::uint32_t seed) {
  return {rows, cols, random_floats(rows * cols, seed)};
}

/// The inputs of C = A B, where A is m by k and B is k by n.
struct Operands {
  Matrix a;
  Matrix b;
  std::string caveat;  ///< What was lost in reading them, if anything.

  std::size_t m() const { return a.rows; }
  std::size_t k() const { return a.cols; }
  std::size_t n() const { return b.cols; }
  std::vector<std::size_t> shape() const { return {m(), k(), n()}; }
};

inline Operands random_operands(std::size_t m, std::size_t k, std::size_t n,
                                std::uint32_t seed = 1) {
  return {random_matrix(m, k, 2 * seed), random_matrix(k, n, 2 * seed + 1)};
}

}  // namespace cltour
