// Matrices in NumPy's .npy files and in text. docs/matrix-files.md has the rules.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/cli/sizes.hpp"
#include "support/matrix/matrix.hpp"

namespace cltour {

constexpr std::size_t max_text_matrix_mib = 2048;

struct ReadOptions {
  std::string decimal;             ///< "point" or "comma" settles a file that could be either.
  std::optional<bool> has_header;  ///< Whether a first row with numbers names the columns.
  std::string header_option = "--header";  ///< How the user says that it does, for messages.
  std::size_t max_elements = max_extent;
  std::size_t rows = 0;  ///< If known: it tells a vector's leading 0 from pandas' column number.
  /// Text is then read into `doubles`, and the matrix has only its shape.
  bool as_doubles = false;
};

struct MatrixFile {
  Matrix matrix;
  std::vector<double> doubles;
  bool is_vector = false;          ///< A 1-D array, read as one column.
  std::vector<std::string> notes;  ///< What was skipped or assumed.
  std::string underflow;           ///< The note on the first value that was too small for a float.

  /// Whether the file is refused without the option `decimal`, or has another reading without it.
  bool needs_decimal = false, changed_by_decimal = false;
};

/// Tells .npy from text by the contents. Throws an Error with the file, the row and the cause.
MatrixFile read_matrix(const std::filesystem::path& file, const ReadOptions& options);

/// Chooses the format by the extension, and replaces the file whole or not at all.
void write_matrix(const std::filesystem::path& file, const Matrix& matrix);
/// Rows of the texts that `number` gives for each index, with the delimiter that suits the file.
void write_text_matrix(const std::filesystem::path& file, std::size_t rows, std::size_t cols,
                       const std::function<std::string(std::size_t)>& number);

// Either format, and each of the two. The messages of their Errors leave out the file's name.
MatrixFile parse_matrix(std::string bytes, const std::filesystem::path& file,
                        const ReadOptions& options);
MatrixFile parse_npy(std::istream& stream, const ReadOptions& options);
MatrixFile parse_text_matrix(std::string_view text, const ReadOptions& options);

/// Throws an Error if the value is too large for a float, and notes the first that is too small.
float to_single(long double value, std::size_t row, std::size_t column, MatrixFile& file);

/// Throws an Error for a shape that is empty or past the limit.
void check_shape(std::size_t rows, std::size_t cols, const ReadOptions& options);

}  // namespace cltour
