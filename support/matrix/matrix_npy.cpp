// NumPy's .npy format: a signature, a version, a Python dictionary, then the elements.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/matrix/matrix_file.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr std::size_t max_header_bytes = 1 << 16;

std::string read_exactly(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) {
    throw bad_input("the array is truncated");
  }
  return bytes;
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = value << 8 | static_cast<unsigned char>(bytes[i]);
  return value;
}

// The dictionary's text from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw bad_input("its header has no '{}'", key);
  return trim(header.substr(colon + 1));
}

struct ElementType {
  char kind = 'f';  ///< b, i, u or f.
  std::size_t bytes = 4;
  bool big_endian = false;
};

ElementType parse_type(std::string_view value) {
  if (value.size() < 4 || value[0] == '[') throw bad_input("it holds records, not plain numbers");
  const std::string_view name = value.substr(1, value.find(value[0], 1) - 1);
  const std::string_view code = name.substr(std::min(name.find_first_not_of("<>|="), name.size()));
  if (code.starts_with('c'))
    throw bad_input("it holds complex numbers: save its .real or its .imag");
  for (const std::string_view known :
       {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "f16"}) {
    if (code == known) return {code[0], parse_number(code.substr(1), 1), name[0] == '>'};
  }
  throw bad_input("its type '{}' is not a real number: use .astype('float32')", name);
}

Size parse_shape(std::string_view value) {
  const std::size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos)
    throw bad_input("its shape is damaged");
  Size shape;
  for (std::string_view extent : split(value.substr(1, end - 1), ',')) {
    if (extent.ends_with('L')) extent.remove_suffix(1);  // Python 2 wrote 3L.
    if (trim(extent).empty()) continue;
    shape.push_back(parse_number(extent, 0, std::numeric_limits<std::size_t>::max()));
  }
  if (shape.size() > 2) {
    throw bad_input("it has {} dimensions, and a matrix has two", shape.size());
  }
  return shape;
}

double from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1F);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0x1F) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return bits & 0x8000 ? -size : size;
}

// `bytes` is little-endian.
long double to_number(std::string_view bytes, const ElementType& type) {
  if (type.bytes == 16) {  // NumPy stores the machine's own long double.
    if (sizeof(long double) != 16) throw bad_input("this machine has no 16-byte floats");
    long double value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
  const std::uint64_t bits = little_endian(bytes);
  const std::size_t unused_bits = 64 - 8 * type.bytes;
  if (type.kind == 'i') return static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
  if (type.kind != 'f') return bits;
  if (type.bytes == 2) return from_half(bits);
  if (type.bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

void read_elements(std::istream& stream, const ElementType& type, bool by_columns,
                   MatrixFile& file) {
  Matrix& matrix = file.matrix;
  constexpr std::size_t batch = 1 << 14;
  const std::size_t count = matrix.values.size();
  std::string bytes;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % batch == 0) bytes = read_exactly(stream, std::min(batch, count - i) * type.bytes);
    char* element = &bytes[i % batch * type.bytes];
    if (type.big_endian) std::reverse(element, element + type.bytes);
    const long double value = to_number({element, type.bytes}, type);
    const std::size_t at = by_columns ? i % matrix.rows * matrix.cols + i / matrix.rows : i;
    matrix.values[at] = to_single(value, at / matrix.cols + 1, at % matrix.cols + 1, file);
  }
}

}  // namespace

MatrixFile parse_npy(std::istream& stream, const ReadOptions& options) {
  const int version = static_cast<unsigned char>(read_exactly(stream, 8)[6]);
  if (version < 1 || version > 3) throw bad_input(".npy version {} is unknown", version);
  const std::size_t header_bytes = little_endian(read_exactly(stream, version == 1 ? 2 : 4));
  if (header_bytes > max_header_bytes) throw bad_input("its header is past the limit of 64 KiB");
  const std::string header = read_exactly(stream, header_bytes);

  const ElementType type = parse_type(value_of(header, "descr"));
  const Size shape = parse_shape(value_of(header, "shape"));
  MatrixFile file{.is_vector = shape.size() == 1};
  Matrix& matrix = file.matrix;
  matrix.rows = shape.empty() ? 1 : shape[0];
  matrix.cols = shape.size() == 2 ? shape[1] : 1;
  check_shape(matrix.rows, matrix.cols, options);

  const std::streampos start = stream.tellg();
  const auto present = static_cast<std::size_t>(stream.seekg(0, std::ios::end).tellg() - start);
  const std::size_t needed = matrix.rows * matrix.cols * type.bytes;
  if (present < needed) {
    throw bad_input("the array is truncated: {} by {} takes {} bytes, and {} are there",
                    matrix.rows, matrix.cols, needed, present);
  }
  if (present > needed) {
    file.notes.push_back(fmt::format("skipped {} bytes after the array", present - needed));
  }
  matrix.values.resize(matrix.rows * matrix.cols);
  read_elements(stream.seekg(start), type, value_of(header, "fortran_order").starts_with("True"),
                file);
  return file;
}

std::string format_npy(const Matrix& matrix) {
  std::string header =
      fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                  std::endian::native == std::endian::big ? '>' : '<', matrix.rows, matrix.cols);
  header.resize(117, ' ');  // With the ten bytes before it and a newline, the data starts at 128.
  std::string bytes("\x93NUMPY\x01\x00\x76\x00", 10);
  bytes.append(header).push_back('\n');
  return bytes.append(reinterpret_cast<const char*>(matrix.values.data()), bytes_of(matrix.values));
}

}  // namespace cltour
