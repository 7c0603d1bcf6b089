#include "known_product.hpp"

#include <algorithm>
#include <cmath>

#include "cltour/errors.hpp"

namespace cltour::gemm {
namespace {

constexpr std::size_t known_terms = 67;

// Even terms have a large number from A, and odd terms from B: large enough to need all three of
// a tensor core's parts. Its partner is 1 or 0, so no sum passes 2^24, and none is rounded.
float known_number(std::size_t line, std::size_t term, bool of_a) {
  if ((term % 2 == 0) != of_a) return (line + term / 2) % 5 == 0 ? 1 : 0;
  return static_cast<float>((line * 40'503 + term * 314'159 + 1) % 1'000'003);
}

// A line is a row of A or a column of B.
MatrixView known_lines(const cl::Context& context, std::size_t lines, bool along_k, bool of_a) {
  std::vector<float> values(lines * known_terms);
  for (std::size_t line = 0; line < lines; ++line) {
    for (std::size_t term = 0; term < known_terms; ++term)
      values[along_k ? line * known_terms + term : term * lines + line] =
          known_number(line, term, of_a);
  }
  return {.buffer = cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                               values.size() * sizeof(float), values.data()),
          .rows = along_k ? lines : known_terms,
          .cols = along_k ? known_terms : lines,
          .transposed = along_k != of_a};
}

}  // namespace

KnownProduct::KnownProduct(const cl::Context& context, const Plan& plan, const Problem& problem) {
  auto [n, m] = plan.grid.elements;
  if (plan.rows_first) std::swap(m, n);
  m = std::min<std::size_t>(m, 256) + 1;
  n = std::min<std::size_t>(n, 128);

  answer_.assign(m * n, NAN);
  const cl::Buffer c(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, m * n * sizeof(float),
                     answer_.data());
  product_ = checked_product(known_lines(context, m, problem.a_along_k, true),
                             known_lines(context, n, problem.b_along_k, false), {c, m, n});
  for (std::size_t at = 0; at < m * n; ++at) {
    answer_[at] = 0;
    for (std::size_t term = 0; term < known_terms; ++term)
      answer_[at] += known_number(at / n, term, true) * known_number(at % n, term, false);
  }
}

void KnownProduct::check(const cl::CommandQueue& queue) const {
  std::vector<float> c(answer_.size());
  queue.enqueueReadBuffer(product_.c, CL_TRUE, 0, c.size() * sizeof(float), c.data());
  if (c == answer_) return;
  throw Error(Failure::wrong_result,
              "on this device, none of cltour::Gemm's kernels gets a small known product right");
}

}  // namespace cltour::gemm
