// A .npy file is a signature, a version, a Python dictionary, and then the elements.
#include "support/matrix/npy.hpp"

#include <CL/cl_half.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t max_header_bytes = 1 << 16;

template <typename Number>
Number load(const char* from, std::size_t bytes = sizeof(Number)) {
  Number number = 0;
  std::memcpy(&number, from, bytes);
  return number;
}

void store(auto number, char* to, std::size_t bytes) {
  std::memcpy(to, &number, bytes);
}

std::string read_exactly(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count)))
    throw bad_input("the array is truncated");
  return bytes;
}

// The dictionary's text from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.rfind(key));
  if (colon == std::string_view::npos) throw bad_input("its header has no '{}'", key);
  return trim(header.substr(colon + 1));
}

NpyHeader parse_type(std::string_view value) {
  if (value.size() < 4 || value[0] == '[') return {{'V', 0}};
  const std::string_view name = value.substr(1, value.find(value[0], 1) - 1);
  const std::string_view code = name.substr(std::min(name.find_first_not_of("<>|="), name.size()));
  if (code.starts_with('c'))
    throw bad_input("it holds complex numbers: save its .real or its .imag");
  if (code == "f16" && sizeof(long double) != 16)
    throw bad_input("this machine has no 16-byte floats");
  if (!code.starts_with('V') && !is_one_of(code, {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4",
                                                  "u8", "f2", "f4", "f8", "f16"}))
    throw bad_input("its type '{}' is not a real number: use .astype('float32')", name);
  return {{code[0], parse_number(code.substr(1), 1)}, name[0] == '>'};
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
  return shape;
}

}  // namespace

std::string NumberType::name() const {
  if (kind == 'f') return bytes == 2 ? "half" : bytes == 4 ? "float" : "double";
  constexpr std::array names = {"char", "short", "int", "long"};
  return (kind == 'i' ? "" : "u") + std::string(names.at(std::countr_zero(bytes)));
}

long double NumberType::read(const char* from) const {
  if (kind == 'f' && bytes == 2) return cl_half_to_float(load<cl_half>(from));
  if (kind == 'f' && bytes == 4) return load<float>(from);
  if (kind == 'f') return bytes == 8 ? load<double>(from) : load<long double>(from);
  const auto bits = load<std::uint64_t>(from, bytes);
  const std::size_t unused_bits = 64 - 8 * bytes;
  if (kind == 'i') return static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
  return bits;
}

bool NumberType::write(long double number, char* to) const {
  if (kind == 'f') {
    if (bytes == 2) store(cl_half_from_double(static_cast<double>(number), CL_HALF_RTE), to, 2);
    if (bytes == 4) store(static_cast<float>(number), to, 4);
    if (bytes == 8) store(static_cast<double>(number), to, 8);
    return !std::isinf(read(to)) || std::isinf(number);
  }
  if (!(number >= -0x1p63L && number < 0x1p64L)) return false;
  if (number < 0) store(static_cast<std::int64_t>(number), to, bytes);
  if (number >= 0) store(static_cast<std::uint64_t>(number), to, bytes);
  return read(to) == number;
}

NpyHeader read_npy_header(std::istream& stream) {
  const int version = static_cast<unsigned char>(read_exactly(stream, 8)[6]);
  if (version < 1 || version > 3) throw bad_input(".npy version {} is unknown", version);
  const std::string length = read_exactly(stream, version == 1 ? 2 : 4);
  const auto header_bytes = load<std::uint32_t>(length.data(), length.size());
  if (header_bytes > max_header_bytes) throw bad_input("its header is past the limit of 64 KiB");
  const std::string dictionary = read_exactly(stream, header_bytes);

  NpyHeader header = parse_type(value_of(dictionary, "descr"));
  header.shape = parse_shape(value_of(dictionary, "shape"));
  header.by_columns = value_of(dictionary, "fortran_order").starts_with("True");
  return header;
}

std::string format_npy(NumberType type, const Size& shape, std::string_view elements) {
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  type.kind == 'V' || type.bytes == 1 ? '|' : '<', type.kind, type.bytes,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // With the ten bytes before it and a newline, the elements start at a multiple of 64.
  header.resize(round_up(header.size() + 11, 64) - 11, ' ');
  std::string bytes = std::string(npy_magic) + '\x01' + '\0' + "  ";
  store(header.size() + 1, &bytes[8], 2);
  return bytes.append(header).append("\n").append(elements);
}

}  // namespace cltour
