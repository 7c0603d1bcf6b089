// Numbers of any type as bytes, and NumPy's .npy files of them.
#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>

#include "support/cli/sizes.hpp"

namespace cltour {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NumberType {
  /// As NumPy has them: i, u, f, b for a bool, or V for records, whose size may be given as 0.
  char kind = 'f';
  std::size_t bytes = 4;

  bool operator==(const NumberType&) const = default;

  /// OpenCL's name, such as "ushort".
  std::string name() const;
  long double read(const char* from) const;
  /// False if the number is too large, or has a fraction that the type would drop.
  bool write(long double number, char* to) const;
};

struct NpyHeader {
  NumberType type;
  bool big_endian = false, by_columns = false;
  Size shape;  ///< As NumPy has it, with the rows first.
};

/// Leaves the stream at the first element. Throws an Error that leaves out the file's name.
NpyHeader read_npy_header(std::istream& stream);

std::string format_npy(NumberType type, const Size& shape, std::string_view elements);

}  // namespace cltour
