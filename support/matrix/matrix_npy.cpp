// A matrix from a .npy file.
#include <algorithm>

#include "support/matrix/matrix_file.hpp"
#include "support/matrix/npy.hpp"
#include "support/report/console.hpp"

namespace cltour {
namespace {

void read_elements(std::istream& stream, const NpyHeader& header, MatrixFile& file) {
  const NumberType type = header.type;
  Matrix& matrix = file.matrix;
  constexpr std::size_t batch = 1 << 14;
  const std::size_t count = matrix.values.size();
  std::string bytes(batch * type.bytes, '\0');
  for (std::size_t i = 0; i < count; ++i) {
    const auto wanted = static_cast<std::streamsize>(std::min(batch, count - i) * type.bytes);
    if (i % batch == 0 && !stream.read(bytes.data(), wanted))
      throw bad_input("the array is truncated");
    char* element = &bytes[i % batch * type.bytes];
    if (header.big_endian) std::reverse(element, element + type.bytes);
    const long double value = type.read(element);
    const std::size_t at = header.by_columns ? i % matrix.rows * matrix.cols + i / matrix.rows : i;
    matrix.values[at] = to_single(value, at / matrix.cols + 1, at % matrix.cols + 1, file);
  }
}

}  // namespace

MatrixFile parse_npy(std::istream& stream, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  const Size& shape = header.shape;
  if (header.type.kind == 'V') throw bad_input("it holds records, not plain numbers");
  if (shape.size() > 2) throw bad_input("it has {} dimensions, and a matrix has two", shape.size());
  MatrixFile file{.is_vector = shape.size() == 1};
  Matrix& matrix = file.matrix;
  matrix.rows = shape.empty() ? 1 : shape[0];
  matrix.cols = shape.size() == 2 ? shape[1] : 1;
  check_shape(matrix.rows, matrix.cols, options);

  const std::streampos start = stream.tellg();
  const auto present = static_cast<std::size_t>(stream.seekg(0, std::ios::end).tellg() - start);
  const std::size_t needed = matrix.rows * matrix.cols * header.type.bytes;
  if (present < needed) {
    throw bad_input("the array is truncated: {} by {} takes {} bytes, and {} are there",
                    matrix.rows, matrix.cols, needed, present);
  }
  if (present > needed) {
    file.notes.push_back(fmt::format("skipped {} bytes after the array", present - needed));
  }
  matrix.values.resize(matrix.rows * matrix.cols);
  read_elements(stream.seekg(start), header, file);
  return file;
}

}  // namespace cltour
