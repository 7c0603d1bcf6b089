#include "support/matrix/matrix_file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <utility>

#include "cltour/files.hpp"
#include "support/matrix/npy.hpp"
#include "support/matrix/text_cells.hpp"
#include "support/os/output.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

template <typename Parse>
MatrixFile naming_the_file(const std::filesystem::path& file, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw Error(error.failure(), fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

float to_single(long double value, std::size_t row, std::size_t column, MatrixFile& file) {
  const float single = std::isnan(value) ? std::nanf("") : static_cast<float>(value);
  if (std::isfinite(value) && std::isinf(single)) {
    throw bad_input("row {}, column {}: {:g} is too large for single precision, and would overflow",
                    row, column, value);
  }
  if (std::abs(single) < std::numeric_limits<float>::min() && single != value &&
      file.underflow.empty()) {
    file.underflow =
        fmt::format("single precision underflowed, first at row {}, column {}: {:g} became {}", row,
                    column, value, single);
    file.notes.push_back(file.underflow);
  }
  return single;
}

void check_shape(std::size_t rows, std::size_t cols, const ReadOptions& options) {
  if (rows == 0 || cols == 0) throw bad_input("it holds no numbers");
  if (product({rows, cols}) <= options.max_elements) return;
  throw bad_input("{} by {} is past the device's memory limit of {} for one matrix", rows, cols,
                  format_bytes(4.0 * static_cast<double>(options.max_elements)));
}

MatrixFile read_matrix(const std::filesystem::path& file, const ReadOptions& options) {
  // An array on disk is streamed, so that its header is judged before anything large is read.
  if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
    std::ifstream stream(file, std::ios::binary);
    std::string start(npy_magic.size(), '\0');
    if (stream.read(start.data(), static_cast<std::streamsize>(start.size())) &&
        start == npy_magic) {
      return naming_the_file(file, [&] { return parse_npy(stream.seekg(0), options); });
    }
  }
  std::string bytes = read_bytes(file, max_text_matrix_mib);
  return naming_the_file(file, [&] { return parse_matrix(std::move(bytes), file, options); });
}

MatrixFile parse_matrix(std::string bytes, const std::filesystem::path& file,
                        const ReadOptions& options) {
  if (bytes.starts_with(npy_magic)) {
    std::istringstream stream(std::move(bytes));
    return parse_npy(stream, options);
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1F\x8B"))
    throw bad_input("it is compressed, as .xlsx, .npz and .gz are: save one matrix as CSV or .npy");
  if (lower_case(file.extension().string()) == ".npy")
    throw bad_input("it is truncated or not a NumPy array: its signature is missing");
  return parse_text_matrix(decode_text(std::move(bytes), "it"), options);
}

void write_matrix(const std::filesystem::path& file, const Matrix& matrix) {
  const std::string_view bytes(reinterpret_cast<const char*>(matrix.values.data()),
                               bytes_of(matrix.values));
  if (lower_case(file.extension().string()) == ".npy")
    return replace_file(file, format_npy({}, {matrix.rows, matrix.cols}, bytes));
  write_text_matrix(file, matrix.rows, matrix.cols, [&](std::size_t i) {
    // The shortest digits that read back as the same float.
    const std::string number = fmt::format("{}", matrix.values[i]);
    return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
  });
}

void write_text_matrix(const std::filesystem::path& file, std::size_t rows, std::size_t cols,
                       const std::function<std::string(std::size_t)>& number) {
  const std::string extension = lower_case(file.extension().string());
  const char delimiter = extension == ".csv" ? ',' : extension == ".tsv" ? '\t' : ' ';
  // 1.125 could be thousands, unless another number shows that it is not. 1.1250 cannot.
  bool may_be_thousands = true;
  for (std::size_t i = 0; may_be_thousands && i < rows * cols; ++i)
    may_be_thousands = !contains(number(i), ".") || parse_cell(number(i), ',');
  std::string text;
  for (std::size_t i = 0; i < rows * cols; ++i) {
    const std::string cell = number(i);
    // A first row of 0,1,2 could be taken for column numbers.
    text += i == 0 && cell == "0" ? "0.0" : cell;
    if (may_be_thousands && contains(cell, ".") && !contains(cell, "e")) text += '0';
    text += (i + 1) % cols == 0 ? '\n' : delimiter;
  }
  replace_file(file, text);
}

}  // namespace cltour
