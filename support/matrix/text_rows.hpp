// The rows of a delimited text file, without its comments and empty lines.
#pragma once

#include "support/matrix/text_cells.hpp"

namespace cltour {

struct Row {
  std::size_t number = 0;  ///< Its line in the file, from 1.
  std::string_view text;
};

struct TextRows {
  std::vector<Row> rows;
  char delimiter = '\n';  ///< A line end, if there is one column.
  bool delimiter_is_stated = false;
  bool has_names_in_comment = false;  ///< NumPy writes its header so.
  std::vector<std::string> notes;     ///< What was skipped.
};

/// The rows point into the text. Throws an Error if one is cut off inside a quote.
TextRows find_rows(std::string_view text);

bool has_comment_mark(const Row& row);

}  // namespace cltour
