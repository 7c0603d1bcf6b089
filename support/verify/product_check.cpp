#include "support/verify/product_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cltour {
namespace {

constexpr double full_check_limit = 1 << 27;  // Multiplications.
constexpr std::size_t suspect_rows = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();

double product_tolerance(const Operands& operands) {
  // A sum of k products takes k roundings, in any order. Random errors grow as the square root.
  // The 16 more are for a product made of several parts, as on tensor cores.
  const auto k = static_cast<double>(operands.k());
  return ((operands.random ? std::min(k, 4 * std::sqrt(k)) : k) + 16) * unit_roundoff;
}

// `magnitude` is the sum of |a| |b|, which is what rounding errors scale with.
double element_error(float actual, double exact, double magnitude, std::size_t k) {
  if (is_poison(actual)) return infinity;
  if (std::isnan(exact)) return std::isnan(actual) ? 0 : infinity;
  // With an infinite input or an overflow, the order of the sum decides between infinity and NaN.
  if (!std::isfinite(actual)) return magnitude > std::numeric_limits<float>::max() ? 0 : infinity;
  if (std::isinf(exact)) return infinity;
  // A device may flush results below the smallest normal float to zero.
  const double underflow = 2.0 * static_cast<double>(k) * std::numeric_limits<float>::min();
  const double error = std::abs(actual - exact) - underflow;
  return error <= 0 ? 0 : error / magnitude;
}

void check_row(const Operands& operands, const Matrix& c, std::size_t row, ProductCheck& check) {
  std::vector<double> exact(c.cols);
  std::vector<double> magnitude(c.cols);
  for (std::size_t i = 0; i < operands.k(); ++i) {
    const double a = operands.a.at(row, i);
    for (std::size_t col = 0; col < c.cols; ++col) {
      const double term = a * operands.b.at(i, col);
      exact[col] += term;
      magnitude[col] += std::abs(term);
    }
  }
  const double tolerance = product_tolerance(operands);
  for (std::size_t col = 0; col < c.cols; ++col) {
    const float actual = c.at(row, col);
    const double error = element_error(actual, exact[col], magnitude[col], operands.k());
    check.max_error = std::max(check.max_error, error);
    if (error <= tolerance || !check.verdict.correct) continue;
    check.verdict = {
        false,
        fmt::format("row {}, column {} of C should be {:.7g} and {}", row, col, exact[col],
                    is_poison(actual) ? "was never written" : fmt::format("is {:.7g}", actual))};
  }
}

// A random weight for each column of B, scaled so that a small column counts as much as a large
// one. A column with an infinity or a NaN gets 0.
std::vector<double> column_weights(const Matrix& b) {
  std::vector<double> weights(b.cols);
  for (std::size_t i = 0; i < b.rows; ++i) {
    for (std::size_t col = 0; col < b.cols; ++col) weights[col] += std::abs(b.at(i, col));
  }
  const std::vector<float> noise = random_floats(b.cols, 7);
  for (std::size_t col = 0; col < b.cols; ++col) {
    const double size = weights[col] == 0 ? std::numeric_limits<float>::min() : weights[col];
    weights[col] = std::isfinite(size) ? (noise[col] + std::copysign(2.0, noise[col])) / size : 0;
  }
  return weights;
}

// Freivalds' idea: C w must equal A (B w), and neither side needs a matrix product.
std::vector<double> row_suspicion(const Operands& operands, const Matrix& c) {
  const std::vector<double> weights = column_weights(operands.b);
  std::vector<double> bw(operands.k());
  std::vector<double> bw_magnitude(operands.k());
  for (std::size_t i = 0; i < operands.k(); ++i) {
    for (std::size_t col = 0; col < c.cols; ++col) {
      const double term = weights[col] == 0 ? 0 : operands.b.at(i, col) * weights[col];
      bw[i] += term;
      bw_magnitude[i] += std::abs(term);
    }
  }
  std::vector<double> suspicion(c.rows);
  for (std::size_t row = 0; row < c.rows; ++row) {
    double residual = 0;
    double magnitude = std::numeric_limits<double>::min();
    for (std::size_t i = 0; i < operands.k(); ++i) {
      residual += operands.a.at(row, i) * bw[i];
      magnitude += std::abs(operands.a.at(row, i)) * bw_magnitude[i];
    }
    bool odd = false;
    for (std::size_t col = 0; col < c.cols; ++col) {
      const float actual = c.at(row, col);
      const bool finite_inputs = std::isfinite(magnitude) && weights[col] != 0;
      odd = odd || is_poison(actual) || std::isfinite(actual) != finite_inputs;
      if (finite_inputs) residual -= actual * weights[col];
    }
    suspicion[row] = odd ? infinity : std::isfinite(magnitude) ? std::abs(residual) / magnitude : 0;
  }
  return suspicion;
}

}  // namespace

ProductCheck check_product(const Operands& operands, const Matrix& c) {
  std::vector<std::size_t> rows(c.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const double work = static_cast<double>(c.values.size()) * static_cast<double>(operands.k());
  if (work > full_check_limit && c.rows > suspect_rows) {
    const std::vector<double> suspicion = row_suspicion(operands, c);
    std::stable_sort(rows.begin(), rows.end(),
                     [&](std::size_t x, std::size_t y) { return suspicion[x] > suspicion[y]; });
    // Rows that overflowed have no checksum, so none of them takes a suspect's place.
    const auto unranked = std::count(suspicion.begin(), suspicion.end(), infinity);
    rows.resize(std::min(c.rows, suspect_rows + static_cast<std::size_t>(unranked)));
  }

  ProductCheck check{
      {true,
       rows.size() == c.rows
           ? fmt::format("all {} elements of C match the host's", c.values.size())
           : fmt::format("every row of C was checksummed, and the {} most suspect match the host's",
                         rows.size())}};
  for (std::size_t i = 0; i < rows.size() && check.verdict.correct; ++i) {
    check_row(operands, c, rows[i], check);
  }
  return check;
}

}  // namespace cltour
