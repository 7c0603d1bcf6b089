#include "support/verify/product_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace cltour {
namespace {

constexpr double full_check_limit = 1 << 27;  // Multiplications.
constexpr std::size_t suspect_rows = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double smallest = std::numeric_limits<float>::min();
constexpr double largest = std::numeric_limits<float>::max();

// One element of C, as the host works it out.
struct Element {
  std::size_t row, col;
  double exact;
  double magnitude;  ///< The sum of |a| |b|, which is what rounding errors scale with.
};

// Whether some element of a row or column would show it if a hundredth of its terms were lost.
enum class Power : char { not_needed, lacking, proven };

struct Findings {
  double max_error = 0;
  std::string wrong, overflow, underflow;  ///< The first of each.
  bool has_numbers = false;                ///< Not only infinities and NaNs.
  std::vector<Power> rows, cols;
};

// Roundings that go either way at random add up as the square root of their number. A device may
// also flush what is below the smallest normal float to zero.
double usual_tolerance(const Element& element, double k) {
  return (16 * element.magnitude + 4 * std::sqrt(k) * std::abs(element.exact)) * unit_roundoff +
         2 * k * smallest;
}

// Where the terms resemble each other, the roundings can all go one way. So add them up in single
// precision, as kernels do, and see how far off that comes out.
double further_tolerance(const Operands& operands, const Element& element) {
  float plain = 0, fused = 0, by_runs = 0, run = 0;
  std::array<float, 4> lanes{};
  double partial = 0, peak = 0, flushed = 0;
  for (std::size_t i = 0; i < operands.k(); ++i) {
    const float a = operands.a.at(element.row, i), b = operands.b.at(i, element.col);
    const double term = double{a} * b;
    plain += static_cast<float>(term);
    fused = static_cast<float>(fused + term);
    lanes[i % 4] = static_cast<float>(lanes[i % 4] + term);
    run = static_cast<float>(run + term);
    if (i % 16 == 15 || i + 1 == operands.k()) by_runs += std::exchange(run, 0);
    peak = std::max(peak, std::abs(partial += term));
    if (std::min(std::abs(a), std::abs(b)) < smallest) flushed += std::abs(term);
  }
  double drift = 0;
  for (const float sum : {plain, fused, by_runs, lanes[0] + lanes[1] + lanes[2] + lanes[3]}) {
    if (std::isfinite(sum)) drift = std::max(drift, std::abs(sum - element.exact));
  }
  // A sum in slabs, of whatever length, takes at most this many roundings of about its peak.
  const auto k = static_cast<double>(operands.k());
  return 2 * drift + std::min(k, 1024 + k / 256) * unit_roundoff * peak + flushed;
}

void judge(const Operands& operands, const Element& element, float actual, Findings& found) {
  const auto [row, col, exact, magnitude] = element;
  const auto tell = [&](std::string& first, const char* what) {
    if (first.empty())
      first = fmt::format(fmt::runtime(what), element.row, element.col, element.exact, actual);
  };
  constexpr const char* differs = "row {}, column {} of C should be {:.7g} and is {:.7g}";
  found.has_numbers = found.has_numbers || std::isfinite(exact);
  if (!std::isfinite(actual) && magnitude < largest) found.max_error = infinity;
  if (is_poison(actual))
    return tell(found.wrong, "row {}, column {} of C should be {:.7g} and was never written");
  if (!std::isfinite(exact)) {  // The order of the sum decides between infinity and NaN.
    if (!std::isnan(actual) && actual != exact) tell(found.wrong, differs);
    return;
  }
  if (!std::isfinite(actual)) {
    if (magnitude * (1 + 1e-3) <= largest) return tell(found.wrong, differs);
    return tell(found.overflow,
                "single precision overflowed, first at row {}, column {} of C: {:.7g} became {}");
  }
  if (exact != 0 && magnitude < smallest) {
    tell(found.underflow,
         "single precision underflowed, first at row {}, column {} of C: {:.7g} became {}");
  }

  const auto k = static_cast<double>(operands.k());
  const double error = std::abs(actual - exact);
  double tolerance = usual_tolerance(element, k);
  // To prove its power, the check must assume the most that it would have allowed.
  const double a_hundredth = std::max(std::abs(exact) / 100, magnitude / std::sqrt(100 * k));
  const bool may_prove_power =
      std::min(found.rows[row], found.cols[col]) != Power::proven && a_hundredth > 2 * tolerance;
  if (error > tolerance || may_prove_power) tolerance += further_tolerance(operands, element);
  if (magnitude >= smallest) {
    const Power power = a_hundredth > 2 * tolerance ? Power::proven : Power::lacking;
    found.rows[row] = std::max(found.rows[row], power);
    found.cols[col] = std::max(found.cols[col], power);
  }
  if (error > 2 * k * smallest) found.max_error = std::max(found.max_error, error / magnitude);
  if (error > tolerance) tell(found.wrong, differs);
}

void check_row(const Operands& operands, const Matrix& c, std::size_t row, Findings& found) {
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
  for (std::size_t col = 0; col < c.cols && found.wrong.empty(); ++col) {
    judge(operands, {row, col, exact[col], magnitude[col]}, c.at(row, col), found);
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

  Findings found{.underflow = operands.caveat,
                 .rows = std::vector<Power>(c.rows),
                 .cols = std::vector<Power>(c.cols)};
  for (std::size_t i = 0; i < rows.size() && found.wrong.empty(); ++i)
    check_row(operands, c, rows[i], found);
  if (!found.wrong.empty()) return {{false, found.wrong}, found.max_error};
  if (!found.overflow.empty()) return {{true, found.overflow, false}, found.max_error};
  if (!found.has_numbers)
    return {{true, "the inputs make every element of C an infinity or a NaN", false},
            found.max_error};
  const auto count = [&](Power power) {
    return std::ranges::count(found.rows, power) + std::ranges::count(found.cols, power);
  };
  if (count(Power::lacking) > 0 || (count(Power::proven) == 0 && !found.underflow.empty())) {
    const std::string why =
        "on these inputs, rounding can change C as much as a faulty kernel would, so the check has "
        "no power";
    return {{true, found.underflow.empty() ? why : found.underflow, false}, found.max_error};
  }
  const std::string text =
      rows.size() == c.rows
          ? fmt::format("all {} elements of C match the host's", c.values.size())
          : fmt::format("every row of C was checksummed, and the {} most suspect match the host's",
                        rows.size());
  return {{true, found.underflow.empty() ? text : text + "; but " + found.underflow},
          found.max_error};
}

}  // namespace cltour
