// A product as the kernels take it.
#pragma once

#include "cltour/gemm.hpp"

namespace cltour::gemm {

/// The most elements that the kernels' 32-bit indices allow.
constexpr std::size_t unlimited = 2'147'483'647;

/// A is m by k, and B is k by n.
struct Shape {
  std::size_t m = 0, k = 0, n = 0;
  bool operator==(const Shape&) const = default;
};

/// These two are the twins of the structs in kernels/gemm/block.h.
struct Block {
  cl_uint start = 0, stride = 0, step = 0, rows = 0, cols = 0;
};
struct Output {
  Block block;
  cl_float alpha = 1, beta = 0;
};

inline Block transposed(const Block& block) {
  return {block.start, block.step, block.stride, block.cols, block.rows};
}

struct Product {
  cl::Buffer a, b, c;
  Block of_a, of_b;
  Output out;

  Shape shape() const { return {of_a.rows, of_a.cols, of_b.cols}; }
  /// As in BLAS, they are not read if the product is empty or alpha is 0.
  bool reads_a_and_b() const {
    return of_a.rows > 0 && of_a.cols > 0 && of_b.cols > 0 && out.alpha != 0;
  }
};

/// The same work, seen as C' = B' A'.
inline Product transposed(const Product& p) {
  const Output out{transposed(p.out.block), p.out.alpha, p.out.beta};
  return {p.b, p.a, p.c, transposed(p.of_b), transposed(p.of_a), out};
}

/// Throws an Error, with the numbers, unless the views fit their buffers and each other. In the
/// result, C is never transposed.
Product checked_product(const MatrixView& a, const MatrixView& b, const MatrixView& c,
                        float alpha = 1, float beta = 0);

}  // namespace cltour::gemm
