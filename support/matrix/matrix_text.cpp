// Finds the table of numbers in a text file: its delimiter, its first row, its columns.
#include <algorithm>
#include <cmath>

#include "support/matrix/matrix_file.hpp"
#include "support/matrix/text_cells.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

struct Row {
  std::size_t number = 0;  ///< Its line in the file, from 1.
  std::string_view text;
};

[[noreturn]] void refuse_row(const Row& row, const std::string& cause) {
  throw bad_input("row {}{}", row.number, cause);
}

bool counts_from_zero(const Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return true;
}

class TextReader {
 public:
  TextReader(std::string_view text, const ReadOptions& options)
      : text_(with_plain_characters(text)), options_(options) {}

  MatrixFile read() {
    find_rows();
    check_shape(rows_.size(), 1, {});
    if (!delimiter_) choose_delimiter();
    skip_title_and_header();
    find_columns();
    skip_numbered_header();
    skip_index_column();
    check_shape(rows_.size(), end_column_ - first_column_, options_);
    read_numbers(choose_decimal_mark());
    return std::move(file_);
  }

 private:
  Cells cells(const Row& row) const { return split_cells(row.text, delimiter_); }

  // The cells of the columns that hold the matrix.
  Cells values(const Row& row) const {
    Cells all = cells(row);
    all.resize(end_column_);
    all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(first_column_));
    return all;
  }

  void find_rows() {
    std::size_t comments = 0;
    std::size_t empty_rows = 0;
    std::string_view rest = text_;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      const Row row{number, without_comment(line)};
      if (row.text.size() < line.size()) {
        ++comments;
        read_octave_comment({number, trim(line)});
      }
      if (number == 1 && line.size() == 5 && line.starts_with("sep=")) {
        delimiter_ = line[4];
        file_.notes.emplace_back("skipped Excel's sep= line");
      } else if (row.text.find_first_not_of(" \t,;\"") != std::string_view::npos) {
        rows_.push_back(row);
      } else if (row.text.size() == line.size()) {
        ++empty_rows;
      }
    }
    if (comments) file_.notes.push_back(fmt::format("skipped {} comment(s)", comments));
    if (empty_rows) file_.notes.push_back(fmt::format("skipped {} empty row(s)", empty_rows));
  }

  // Octave also saves things whose numbers are not the rows of one matrix.
  void read_octave_comment(const Row& comment) {
    const std::string_view text = comment.text;
    if (text.starts_with("# name: ") && ++octave_variables_ > 1 && !rows_.empty()) {
      refuse_row(comment, " starts a second Octave variable: save one matrix a file");
    }
    const bool special_type =
        text.starts_with("# type: ") && (contains(text, "diagonal") || contains(text, "sparse") ||
                                         contains(text, "range") || contains(text, "permutation"));
    if (special_type || text.starts_with("# ndims:") || text.starts_with("%%MatrixMarket")) {
      refuse_row(comment, fmt::format(" ('{}') announces a layout that is not plain rows: in "
                                      "Octave, use csvwrite(file, full(A))",
                                      shortened(text)));
    }
  }

  // The delimiter that yields the most numbers, and the fewest other cells, in the last rows.
  void choose_delimiter() {
    std::ptrdiff_t best_score = 0;
    for (const char candidate : {'\t', ';', ',', ' '}) {
      std::ptrdiff_t score = 0;
      bool splits = false;
      for (std::size_t i = rows_.size() - std::min<std::size_t>(rows_.size(), 20); i < rows_.size();
           ++i) {
        const Cells row = split_cells(rows_[i].text, candidate);
        splits = splits || (row.size() > 1 && std::any_of(row.begin(), row.end(), is_number));
        for (const std::string_view cell : row)
          score += cell.empty() ? 0 : is_number(cell) ? 1 : -1;
      }
      const bool is_decimal_mark =
          candidate == ',' && options_.decimal == "comma" && !contains(rows_.back().text, "\"");
      if (!splits || is_decimal_mark || (delimiter_ && score <= best_score)) continue;
      // Commas beside another delimiter are inside the numbers, as in 1,5;2,5.
      if (candidate == ',' && delimiter_ && best_score > 0) continue;
      delimiter_ = candidate;
      best_score = score;
    }
    if (!delimiter_) delimiter_ = '\n';  // One column.
  }

  static std::size_t filled(const Cells& row) {
    return row.size() - static_cast<std::size_t>(std::count(row.begin(), row.end(), ""));
  }

  // A header has no number in it. A title may ("Run 7"), but it starts with a word, is mostly
  // words, and is not as wide as the table.
  bool is_heading(const Cells& row, std::size_t table_width) const {
    const auto numbers =
        static_cast<std::size_t>(std::count_if(row.begin(), row.end(), looks_like_value));
    if (numbers == 0) return true;
    return !row[0].empty() && !looks_like_value(row[0]) && filled(row) != table_width &&
           2 * numbers <= filled(row);
  }

  void skip_title_and_header() {
    const std::size_t table_width = filled(cells(rows_.back()));
    std::size_t skipped = 0;
    for (; skipped < rows_.size() && is_heading(cells(rows_[skipped]), table_width); ++skipped) {
      header_ = rows_[skipped];
      if (skipped >= 5) continue;
      file_.notes.push_back(fmt::format("skipped row {}, a title or header: {}", header_.number,
                                        shortened(header_.text)));
    }
    if (skipped > 5)
      file_.notes.push_back(fmt::format("skipped {} more rows of text", skipped - 5));
    if (skipped == rows_.size()) refuse_row(rows_[0], " and all after it hold no numbers");
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(skipped));
  }

  // Columns that are empty in every row, at either side, are a spreadsheet's margins.
  void find_columns() {
    const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
    first_column_ = max_extent;
    for (const Row& row : rows_) {
      const Cells all = cells(row);
      const auto first = std::find_if(all.begin(), all.end(), is_filled) - all.begin();
      const auto end = all.rend() - std::find_if(all.rbegin(), all.rend(), is_filled);
      if (&row != &rows_[0] && static_cast<std::size_t>(end) != end_column_) {
        refuse_row(
            row, fmt::format(" has {} columns, but row {} has {}: a cell is missing or extra", end,
                             rows_[0].number, end_column_));
      }
      first_column_ = std::min(first_column_, static_cast<std::size_t>(first));
      end_column_ = static_cast<std::size_t>(end);
    }
    check_shape(rows_.size(), end_column_, {});

    // But a column that the header names is no margin: its numbers are missing.
    const Cells names = cells(header_);
    if (delimiter_ == ' ' || filled(names) < 2 || names.size() != cells(rows_[0]).size()) return;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || (i >= first_column_ && i < end_column_)) continue;
      refuse_row(rows_[0], fmt::format(", column {}: the cell is empty", i + 1));
    }
  }

  bool rest_has_decimal_marks() const {
    return std::all_of(rows_.begin() + 1, rows_.end(), [this](const Row& row) {
      const Cells all = values(row);
      return std::all_of(all.begin(), all.end(), [](std::string_view cell) {
        return cell.find_first_of(".,en") != std::string_view::npos;
      });
    });
  }

  // pandas names unnamed columns 0, 1, 2 and so on, after an empty corner if it writes the index.
  void skip_numbered_header() {
    if (header_.number != 0 || rows_.size() < 2 || options_.header == "no") return;
    Cells first = values(rows_[0]);
    const bool has_corner = first.size() > 1 && first[0].empty();
    if (has_corner) first.erase(first.begin());
    if (!counts_from_zero(first)) return;
    if (!has_corner && options_.header != "yes") {
      const bool over_fractions = rest_has_decimal_marks();
      if (!over_fractions && (delimiter_ == ' ' || first.size() == 1)) return;
      if (!over_fractions || first.size() == 1) {
        refuse_row(rows_[0], fmt::format(" is ambiguous: '{}' may be data, or pandas' column "
                                         "numbers. Add --header no or --header yes",
                                         shortened(rows_[0].text)));
      }
    }
    header_ = rows_[0];
    rows_.erase(rows_.begin());
    file_.notes.push_back(fmt::format(
        "skipped row {}, pandas' column numbers (--header no keeps it)", header_.number));
  }

  void skip_index_column() {
    const Cells names = cells(header_);
    const std::size_t width = end_column_ - first_column_;
    if (header_.number == 0 || width < 2 || names.size() <= first_column_) return;
    const std::string corner = lower_case(names[first_column_]);
    const bool names_the_rest = names.size() >= end_column_ && !names[end_column_ - 1].empty();
    if (names_the_rest && (corner.empty() || corner == "index" || corner == "unnamed: 0")) {
      ++first_column_;
      file_.notes.emplace_back("skipped the first column, an index");
      return;
    }
    Cells first_column;
    for (const Row& row : rows_) first_column.push_back(values(row)[0]);
    if (rows_.size() < 2 || !counts_from_zero(first_column)) return;
    if (filled(names) == width - 1 && width > 2) {
      refuse_row(header_,
                 " is ambiguous: it names one column too few, so the first may be an index. Remove "
                 "that column, or this row");
    }
    file_.notes.emplace_back(
        "kept the first column as data, though it counts 0, 1, 2 like an index");
  }

  // 1,05 over 2,50 is more likely one column of fractions than two of whole numbers.
  void refuse_split_fractions() const {
    if (delimiter_ != ',' || end_column_ != 2 || !options_.decimal.empty()) return;
    for (const Row& row : rows_) {
      const std::string_view second = cells(row)[1];
      if (second.size() > 1 && second[0] == '0' &&
          std::all_of(second.begin(), second.end(), is_digit)) {
        refuse_row(row, fmt::format(" is ambiguous: '{}' may be one number or two. Add --decimal "
                                    "comma or --decimal point",
                                    shortened(row.text)));
      }
    }
  }

  char choose_decimal_mark() {
    refuse_split_fractions();
    bool points = false;
    std::optional<std::pair<Row, std::string_view>> unsettled;
    for (const Row& row : rows_) {
      for (const std::string_view cell : values(row)) {
        if (cell.find_first_of(".,") == std::string_view::npos) continue;
        const bool with_point = parse_cell(cell, '.').has_value();
        if (with_point != parse_cell(cell, ',').has_value()) return with_point ? '.' : ',';
        points = points || contains(cell, ".");
        if (!unsettled && with_point && contains(cell, ",")) unsettled = {row, cell};
      }
    }
    if (!options_.decimal.empty()) return options_.decimal == "comma" ? ',' : '.';
    if (!unsettled) return '.';
    if (delimiter_ == ';' && !points) return ',';  // Semicolons are used where the comma is taken.
    refuse_row(unsettled->first, fmt::format(" is ambiguous: the comma in '{}' may mark decimals "
                                             "or thousands. Add --decimal comma or --decimal point",
                                             unsettled->second));
  }

  void read_numbers(char decimal_mark) {
    Matrix& matrix = file_.matrix = {rows_.size(), end_column_ - first_column_};
    matrix.values.reserve(matrix.rows * matrix.cols);
    bool grouped = false;
    for (const Row& row : rows_) {
      std::size_t column = first_column_;
      for (const std::string_view cell : values(row)) {
        ++column;
        const std::optional<double> value = parse_cell(cell, decimal_mark);
        if (!value || (std::isfinite(*value) && std::isinf(static_cast<float>(*value)))) {
          refuse_row(row,
                     fmt::format(", column {}: {}", column, what_is_wrong(cell, decimal_mark)));
        }
        grouped = grouped || contains(cell, decimal_mark == '.' ? "," : ".");
        matrix.values.push_back(static_cast<float>(*value));
      }
    }
    if (!grouped) return;
    file_.notes.push_back(
        fmt::format("read '{}' as a thousands separator", decimal_mark == '.' ? ',' : '.'));
  }

  static std::string what_is_wrong(std::string_view cell, char decimal_mark) {
    if (cell.empty()) return "the cell is empty";
    const char* fault = parse_cell(cell, decimal_mark) ? "is too large for single precision"
                        : is_number(cell) ? "has another decimal mark than the cells before it"
                                          : "is not a number";
    return fmt::format("'{}' {}", shortened(cell), fault);
  }

  const std::string text_;
  const ReadOptions& options_;
  std::vector<Row> rows_;
  Row header_;  ///< The last row skipped above the table.
  char delimiter_ = '\0';
  std::size_t first_column_ = 0;
  std::size_t end_column_ = 0;
  int octave_variables_ = 0;
  MatrixFile file_;
};

}  // namespace

MatrixFile parse_text_matrix(std::string_view text, const ReadOptions& options) {
  return TextReader(text, options).read();
}

}  // namespace cltour
