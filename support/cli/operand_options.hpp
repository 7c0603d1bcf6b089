// The options that say which matrices to multiply.
#pragma once

#include "support/cli/command_line.hpp"
#include "support/matrix/matrix_file.hpp"
#include "support/report/report.hpp"

namespace cltour {

struct Shape {
  std::size_t m = 0, k = 0, n = 0;
};

struct OperandOptions {
  Shape shape;  ///< 0 where the user gave none.
  std::string a_file, b_file, out_file;
  std::string decimal, decimal_of_b;
  std::string header;  ///< The file that has one: "a", "b", "both" or "no".

  void add_shape_to(CommandLine& command_line);
  void add_files_to(CommandLine& command_line);

  /// Whether a side is left that neither an option nor a file gives.
  bool needs_defaults() const { return a_file.empty() && !(shape.m && shape.k && shape.n); }

  /// Reads the two files, or makes random matrices. Throws an Error if the product is impossible
  /// or does not fit on the device.
  Operands load(const cl::Device& device, const Shape& defaults) const;

  /// Writes C to --out if that was given, but never a wrong result.
  void save(const Report& report, const Matrix& c, const Verdict& verdict) const;
};

/// Throws an Error, with the limit, unless A, B and C fit on the device.
void check_product_fits(const Shape& shape, const cl::Device& device);

}  // namespace cltour
