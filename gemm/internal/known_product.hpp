// A small product whose answer is known exactly, to try a kernel on before it is trusted.
#pragma once

#include "plan.hpp"

namespace cltour::gemm {

class KnownProduct {
 public:
  /// Where to split its sums: a whole number of any kernel's rounds.
  static constexpr std::size_t part_length = 64;

  /// It is a row more than one of the plan's tiles, and A and B lie as they do in the problem.
  KnownProduct(const cl::Context& context, const Plan& plan, const Problem& problem);

  const Product& product() const { return product_; }

  /// Reads C through the queue, and throws an Error unless it is the answer.
  void check(const cl::CommandQueue& queue) const;

 private:
  Product product_;
  std::vector<float> answer_;
};

}  // namespace cltour::gemm
