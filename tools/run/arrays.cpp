#include "arrays.hpp"

#include <random>
#include <sstream>

namespace cltour::run {
namespace {

namespace fs = std::filesystem;

Array zeros(const Element& element, const Size& shape) {
  const double bytes = static_cast<double>(product(shape)) * static_cast<double>(element.size);
  if (bytes > largest_array_mib << 20) {
    throw bad_input("{} is past the limit of {} MiB for one argument", format_bytes(bytes),
                    largest_array_mib);
  }
  return {element, std::string(product(shape) * element.size, '\0'), shape};
}

void set(Array& array, std::size_t i, long double number) {
  const NumberType type = array.element.type_at(i);
  if (type.write(number, &array.bytes[array.element.offset_at(i)])) return;
  throw bad_input("{:.20g}{} does not fit the type {}", number,
                  array.count() > 1 ? fmt::format(", at index {},", i) : "", type.name());
}

// How many whole numbers from 0 on the type has, as far as any array could need them.
std::uint64_t range_of(NumberType type) {
  if (type.kind == 'f') return type.bytes == 2 ? 2048 : UINT64_MAX;
  return std::uint64_t{1} << (std::min<std::size_t>(8 * type.bytes, 48) - (type.kind == 'i'));
}

// A float3 takes the room of four floats, and is often stored so.
Element with_padding(const Element& element) {
  const NumberType type = element.type_at(0);
  const bool is_triple =
      element.numbers == Element::side_by_side(type, 3).numbers && element.size == 4 * type.bytes;
  return is_triple ? Element::side_by_side(type, 4) : element;
}

// NumPy's last dimension is our first, unless it is that of an element's own numbers.
Array zeros_for(const Size& numpy_shape, Element element) {
  Size shape(numpy_shape.rbegin(), numpy_shape.rend());
  while (shape.size() > 1 && shape[0] == 1 && element.numbers.size() > 1)
    shape.erase(shape.begin());
  if (shape.empty()) shape = {1};
  if (shape.size() > 1 && shape[0] == 4) element = with_padding(element);
  const std::size_t each = element.numbers.size();
  if (product(shape) == 0) throw bad_input("it holds no numbers");
  if (shape[0] % each != 0) {
    throw bad_input("{} has {}, and each element takes {}", shape.size() > 1 ? "a row" : "it",
                    counted(shape[0], "number"), each);
  }
  shape[0] /= each;
  if (each > 1 && shape[0] == 1 && shape.size() > 1) shape.erase(shape.begin());
  return zeros(element, shape);
}

// Records, and bytes that are no number, are taken as they are.
Array from_records(std::string bytes, std::size_t record_size, const Element& element) {
  if (record_size != 1 && record_size != element.size)
    throw bad_input("its records have {} bytes, and the kernel's have {}", record_size,
                    element.size);
  const Size length = {bytes.size() / element.size};
  return {element, std::move(bytes), length};
}

std::size_t index_by_columns(std::size_t by_rows, const Size& shape) {
  std::size_t index = 0;
  for (std::size_t d = shape.size(); d-- > 0; by_rows /= shape[d])
    index = index * shape[d] + by_rows % shape[d];
  return index;
}

Array parse_npy_array(std::string bytes, const Element& element) {
  std::istringstream stream(bytes.substr(0, 1 << 17));
  const auto [type, big_endian, by_columns, shape] = read_npy_header(stream);
  bytes.erase(0, stream.tellg());
  if (product(shape) == 0) throw bad_input("it holds no numbers");
  const std::size_t size =
      type.bytes > 0 ? type.bytes : std::max<std::size_t>(bytes.size() / product(shape), 1);
  if (product(shape) > bytes.size() / size) throw bad_input("the array is truncated");
  bytes.resize(product(shape) * size);
  if (type.kind == 'V' && by_columns) throw bad_input("its records are stored by columns");
  if (type.kind == 'V') return from_records(std::move(bytes), size, element);

  Array array = zeros_for(shape, element);
  for (std::size_t i = 0; i < array.count(); ++i) {
    char* number = &bytes[(by_columns ? index_by_columns(i, shape) : i) * type.bytes];
    if (big_endian) std::reverse(number, number + type.bytes);
    // An unchanged type keeps every bit, even a NaN's.
    if (type == array.element.type_at(i))
      std::memcpy(&array.bytes[array.element.offset_at(i)], number, type.bytes);
    else
      set(array, i, type.read(number));
  }
  return array;
}

Array parse_text_array(std::string bytes, const Element& element, const ReadOptions& options,
                       const fs::path& file) {
  const MatrixFile text = parse_matrix(std::move(bytes), file, options);
  for (const std::string& remark : text.notes) note(fmt::format("{}: {}", file.string(), remark));
  const auto [rows, cols, no_values] = text.matrix;
  Array array = zeros_for(cols == 1 ? Size{rows} : Size{rows, cols}, element);
  for (std::size_t i = 0; i < array.count(); ++i) {
    if (array.element.type_at(i).kind != 'f' && std::abs(text.doubles[i]) >= 0x1p53)
      throw bad_input("the number at index {} is too large to be read exactly: use .npy", i);
    set(array, i, text.doubles[i]);
  }
  return array;
}

}  // namespace

Element Element::side_by_side(NumberType type, std::size_t count) {
  Element element{count * type.bytes};
  for (std::size_t i = 0; i < count; ++i) element.numbers.push_back({i * type.bytes, type});
  return element;
}

std::string Array::text_at(std::size_t i) const {
  const NumberType type = element.type_at(i);
  if (type.kind != 'f') return fmt::format("{:.0f}", at(i));
  return type.bytes == 8 ? fmt::format("{}", static_cast<double>(at(i)))
                         : fmt::format("{}", static_cast<float>(at(i)));
}

Array parse_numbers(std::string_view text, const Element& element) {
  const std::vector<std::string_view> parts = split(text, ',');
  Array array = zeros(element, {1});
  if (parts.size() != array.count() && parts.size() != 1) {
    throw bad_input("it takes {}, and has {}{}", counted(array.count(), "number"), parts.size(),
                    array.count() == 1 ? ". Write a fraction with a point" : "");
  }
  for (std::size_t i = 0; i < array.count(); ++i) {
    const std::string part(trim(parts[i % parts.size()]));
    char* end = nullptr;
    errno = 0;
    const long double number = std::strtold(part.c_str(), &end);
    // As in a kernel, 0.5f and 7u are numbers too.
    const bool has_ended = !*end || (!end[1] && contains("fFuU", end));
    if (end == part.c_str() || !has_ended || errno != 0)
      throw bad_input("'{}' is not a number", shortened(part));
    set(array, i, number);
  }
  return array;
}

Array make_array(std::string_view recipe, const Size& shape, const Element& element,
                 std::uint32_t seed) {
  Array array = zeros(element, shape);
  std::mt19937_64 random(seed);
  const std::size_t count = recipe == "zeros" ? 0 : array.count(), elements = product(shape);
  const bool is_random = recipe == "random", is_iota = recipe == "iota";
  for (std::size_t i = 0; i < count; ++i) {
    const NumberType type = element.type_at(i);
    // A random whole number can serve as an index into an array of the same length.
    if (is_random && type.kind == 'f')
      set(array, i, static_cast<double>(random() >> 40) * 0x1p-24);
    else if (is_random)
      set(array, i, random() % std::min(elements, range_of(type)));
    else
      set(array, i, is_iota ? i % range_of(type) : 1);
  }
  return array;
}

Array read_array(const fs::path& file, const Element& element, ReadOptions options) {
  std::string bytes = read_bytes(file, largest_array_mib);
  options.as_doubles = true;
  try {
    Array array = bytes.starts_with(npy_magic)
                      ? parse_npy_array(std::move(bytes), element)
                      : parse_text_array(std::move(bytes), element, options, file);
    array.element = element;  // Without any padding that the file had.
    return array;
  } catch (const Error& error) {
    throw bad_input("{}: {}", file.string(), error.what());
  }
}

void write_array(const fs::path& file, const Array& array) {
  const Element element = with_padding(array.element);
  Size shape(array.shape.rbegin(), array.shape.rend());
  if (lower_case(file.extension().string()) != ".npy") {
    if (array.count() == 0) throw bad_input("less than one element can be saved only as .npy");
    const std::size_t rows = product(shape) / (shape.size() > 1 ? shape.back() : 1);
    return write_text_matrix(file, rows, array.count() / rows,
                             [&](std::size_t i) { return array.text_at(i); });
  }
  if (array.bytes.size() % element.size != 0)
    return replace_file(file, format_npy({'V', 1}, {array.bytes.size()}, array.bytes));
  if (!element.is_plain())
    return replace_file(file, format_npy({'V', element.size}, shape, array.bytes));
  if (element.numbers.size() > 1) shape.push_back(element.numbers.size());
  replace_file(file, format_npy(element.type_at(0), shape, array.bytes));
}

}  // namespace cltour::run
