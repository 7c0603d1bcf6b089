// Checking C = A B against the host, in double precision.
#pragma once

#include "support/matrix/matrix.hpp"

namespace cltour {

struct ProductCheck {
  Verdict verdict;
  /// The largest |C - exact| among the rows worked out, each over its own sum of |a| |b|.
  double max_error = 0;
};

/// A large product takes quadratic time: a checksum of each row ranks the rows, and the most
/// suspect are worked out in full. Only those decide, so a right product never fails.
ProductCheck check_product(const Operands& operands, const Matrix& c);

}  // namespace cltour
