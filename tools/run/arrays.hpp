// Arrays of any type: made up, read from files, saved and compared.
#pragma once

#include "support/matrix/matrix_file.hpp"
#include "support/matrix/npy.hpp"
#include "support/support.hpp"

namespace cltour::run {

/// No file or buffer may be larger.
constexpr std::size_t largest_array_mib = 2048;

/// A scalar, a vector, a struct or a pixel, as the numbers that it holds.
struct Element {
  struct Number {
    std::size_t offset = 0;
    NumberType type;
    bool operator==(const Number&) const = default;
  };
  std::size_t size = 1;
  std::vector<Number> numbers;

  bool operator==(const Element&) const = default;

  static Element side_by_side(NumberType type, std::size_t count);
  /// Numbers of one type with no padding, as NumPy has them.
  bool is_plain() const { return *this == side_by_side(numbers[0].type, numbers.size()); }
  /// For an array of these, whose numbers are counted straight through.
  NumberType type_at(std::size_t i) const { return numbers[i % numbers.size()].type; }
  std::size_t offset_at(std::size_t i) const {
    return i / numbers.size() * size + numbers[i % numbers.size()].offset;
  }
};

struct Array {
  Element element;
  std::string bytes;
  Size shape;  ///< In elements, with dimension 0 first.

  std::size_t count() const { return bytes.size() / element.size * element.numbers.size(); }
  long double at(std::size_t i) const {
    return element.type_at(i).read(&bytes[element.offset_at(i)]);
  }
  /// The shortest text that reads back as that number.
  std::string text_at(std::size_t i) const;
};

/// Numbers with commas between them. One alone fills a whole vector.
Array parse_numbers(std::string_view text, const Element& element);

/// Takes "zeros", "ones", "iota" or "random".
Array make_array(std::string_view recipe, const Size& shape, const Element& element,
                 std::uint32_t seed);

/// Reads .npy or text, and converts each number. Throws an Error if one does not fit its type.
Array read_array(const std::filesystem::path& file, const Element& element, ReadOptions options);

/// Chooses .npy or text by the extension.
void write_array(const std::filesystem::path& file, const Array& array);

/// The numbers of two arrays that differ.
struct Difference {
  std::size_t count = 0;
  std::string text;  ///< Where the first is, and by how much it differs.
  Json facts;
};

struct Comparison {
  Difference in_bits, past_tolerance;
};

/// `tolerance` is a share of each expected number, or of a typical one if that is larger. If there
/// is none, it suits the type. Whole numbers must be equal.
Comparison compare_arrays(const std::string& name, const Array& actual, const Array& expected,
                          std::optional<double> tolerance);

}  // namespace cltour::run
