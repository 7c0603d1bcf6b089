// Checking C = A B against the host, in double precision.
#pragma once

#include <cstddef>

#include "support/matrix/matrix.hpp"

namespace cltour {

struct ProductCheck {
  Verdict verdict;
  /// The largest |C - exact| among the rows worked out, each over its own sum of |a| |b|.
  double max_error = 0;
};

/// The largest error that passes, in the measure of max_error.
double product_tolerance(const Operands& operands);

/// Products of up to this many multiplications are worked out in full.
constexpr double full_check_limit = 1 << 27;

/// A larger product takes quadratic time: a checksum of each row, which every element enters, ranks
/// the rows, and the most suspect are worked out in full. Only those decide, so a right product
/// never fails.
ProductCheck check_product(const Operands& operands, const Matrix& c);

}  // namespace cltour
