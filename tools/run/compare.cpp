// Where two arrays differ, and by how much.
#include "arrays.hpp"

namespace cltour::run {
namespace {

// About a hundred roundings; and for a half, two.
double usual_tolerance(NumberType type) {
  return type.bytes == 8 ? 1e-13 : type.bytes == 4 ? 1e-5 : 1e-3;
}

// A sum that comes out near zero is as uncertain as its larger neighbours are.
long double typical_size(const Array& array) {
  std::vector<long double> sizes = {0};
  for (std::size_t i = 0; i < array.count(); i += array.count() / 4000 * 2 + 1) {
    if (array.element.type_at(i).kind == 'f' && std::isfinite(array.at(i)))
      sizes.push_back(std::abs(array.at(i)));
  }
  return median(sizes);
}

// Neighbouring numbers of a type get neighbouring places.
long double place_in_order(long double number, NumberType type) {
  if (type.kind != 'f') return number;
  std::array<char, 8> bytes{};
  type.write(std::abs(number), bytes.data());
  return std::copysign(NumberType{'u', type.bytes}.read(bytes.data()), number);
}

std::string place_of(std::size_t i, const Array& array) {
  const std::size_t each = array.element.numbers.size();
  std::string text = fmt::format("[{}]", i / each);
  if (each > 1) text += fmt::format(", number {}", i % each);
  if (array.shape.size() > 1)
    text +=
        fmt::format(" (row {}, column {})", i / each / array.shape[0], i / each % array.shape[0]);
  return text;
}

// Of the numbers that differ.
struct Found {
  std::size_t count = 0, first = 0;
  long double largest = 0;

  void add(std::size_t i, long double gap) {
    if (count++ == 0) first = i;
    largest = std::fmax(largest, gap);
  }
};

Difference difference_of(const std::string& name, const Array& actual, const Array& expected,
                         const Found& found) {
  const auto [count, first, largest] = found;
  if (count == 0) return {};
  const long double gap = std::abs(actual.at(first) - expected.at(first));
  const NumberType type = actual.element.type_at(first);
  const long double ulp =
      std::abs(place_in_order(actual.at(first), type) - place_in_order(expected.at(first), type));

  std::string text = fmt::format("{}{} is {}, not {}", name, place_of(first, actual),
                                 actual.text_at(first), expected.text_at(first));
  if (std::isfinite(gap)) text += fmt::format(": off by {:.3g}", gap);
  if (std::isfinite(gap) && type.kind == 'f') text += fmt::format(", or {:.0f} ulp", ulp);
  if (count > 1)
    text +=
        fmt::format(". {} of {} numbers differ, by up to {:.3g}", count, actual.count(), largest);
  return {count,
          text,
          {{"argument", name},
           {"index", first},
           {"actual", static_cast<double>(actual.at(first))},
           {"expected", static_cast<double>(expected.at(first))},
           {"ulp", std::isnan(gap) ? Json() : Json(static_cast<double>(ulp))},
           {"count", count},
           {"largest", static_cast<double>(largest)}}};
}

}  // namespace

Comparison compare_arrays(const std::string& name, const Array& actual, const Array& expected,
                          std::optional<double> tolerance) {
  if (actual.element == expected.element && actual.bytes == expected.bytes) return {};
  if (actual.count() != expected.count()) {
    const Difference all{actual.count(), fmt::format("{} has {} numbers, not {}", name,
                                                     actual.count(), expected.count())};
    return {all, all};
  }
  const long double typical = typical_size(expected);
  Found different, wrong;
  for (std::size_t i = 0; i < actual.count(); ++i) {
    const long double got = actual.at(i), wanted = expected.at(i);
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    different.add(i, std::abs(got - wanted));
    const NumberType type = std::min(actual.element.type_at(i), expected.element.type_at(i),
                                     [](auto one, auto other) { return one.bytes < other.bytes; });
    const long double allowed =
        tolerance.value_or(usual_tolerance(type)) * std::max(std::abs(wanted), typical);
    if (type.kind != 'f' || std::isinf(wanted) || !(std::abs(got - wanted) <= allowed))
      wrong.add(i, std::abs(got - wanted));
  }
  return {difference_of(name, actual, expected, different),
          difference_of(name, actual, expected, wrong)};
}

}  // namespace cltour::run
