// Arrays of any type: made up, read from files, saved and compared.
#pragma once

#include "launch.hpp"
#include "support/matrix/matrix_file.hpp"

namespace cltour::run {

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
