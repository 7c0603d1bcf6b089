// Finds the table of numbers in a text file, by the rules in docs/matrix-files.md. Where a file
// has two readings, an option chooses, or else we stop.
#include <algorithm>

#include "support/matrix/matrix_file.hpp"
#include "support/matrix/text_cells.hpp"
#include "support/matrix/text_rows.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

bool counts_from(std::size_t first, const Cells& cells) {
  return std::ranges::all_of(
      cells, [&](const std::string& cell) { return cell == std::to_string(first++); });
}

bool has_mark(const std::string& cell) {
  return cell.find_first_of(".,") != std::string::npos;
}

std::string shown(const Row& row) {
  std::string text = shortened(row.text);
  std::ranges::replace(text, no_break_space, ' ');
  return text;
}

// As R writes its row names.
bool has_quoted_label(const Row& row) {
  return trim(row.text).starts_with('"') && !trim(row.text).ends_with('"');
}

class TextReader {
 public:
  TextReader(std::string_view text, const ReadOptions& options)
      : text_(with_plain_characters(text)), options_(options) {}

  MatrixFile read() {
    check_shape(rows_.size(), 1, {});
    if (!table_.delimiter_is_stated && is_one_column()) table_.delimiter = '\n';
    skip_title_and_header();
    find_columns();
    const std::size_t labels = count_label_columns();
    first_column_ += labels;
    if (labels == 1) file_.notes.emplace_back("skipped the first column, which labels the rows");
    if (labels > 1) file_.notes.push_back(fmt::format("skipped {} columns of labels", labels));
    check_shape(rows_.size(), end_column_ - first_column_, options_);
    read_numbers(choose_decimal_mark());
    return std::move(file_);
  }

 private:
  Cells cells(const Row& row) const { return split_cells(row.text, table_.delimiter); }

  // The cells of the columns that hold the matrix.
  Cells values(const Row& row) const {
    Cells all = cells(row);
    all.resize(end_column_);
    all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(first_column_));
    return all;
  }

  // The two questions that only the user can answer.
  bool ask_has_header(const Row& row, std::string_view ambiguity) const {
    if (options_.has_header) return *options_.has_header;
    throw bad_input("row {} is ambiguous: {}. To keep it, add --header no. To skip it, add {}",
                    row.number, ambiguity, options_.header_option);
  }

  bool ask_is_decimal_comma(const Row& row, std::string_view ambiguity) {
    file_.needs_decimal = true;
    if (!options_.decimal.empty()) return options_.decimal == "comma";
    throw bad_input("row {} is ambiguous: {}", row.number, ambiguity);
  }

  // A plain CSV file needs no option, but one can still say that its commas are decimal marks.
  bool comma_overrules_csv() { return file_.changed_by_decimal = options_.decimal == "comma"; }

  // 1,2 over 3,4 is a plain CSV file. But 1,05 and 1 000 and 1,2; may each be one number.
  bool is_one_column() {
    const Row* ambiguous = nullptr;
    bool joins = false;
    for (const Row& row : rows_) {
      const Cells parts = cells(row);
      if (std::ranges::count_if(parts, is_number) < 2) continue;
      if (!is_number(split_cells(row.text, '\n')[0])) return false;
      const bool is_padded = std::any_of(parts.begin() + 1, parts.end(), [](const auto& part) {
        return part.starts_with('0') && part.find_first_of("0123456789", 1) == 1;
      });
      const bool is_odd = table_.delimiter == no_break_space ||
                          row.text.find_first_of(";\t") != std::string_view::npos ||
                          parts[0].find_first_of(". '") != std::string::npos;
      if (!ambiguous && (is_padded || is_odd)) ambiguous = &row;
      joins = true;
    }
    if (!ambiguous) return joins && table_.delimiter == ',' && comma_overrules_csv();
    return ask_is_decimal_comma(
        *ambiguous, fmt::format("'{}' may be one number or several. Add --decimal comma for "
                                "one, or --decimal point for several. A comma marks "
                                "thousands only in quotes",
                                shown(*ambiguous)));
  }

  // One cell of several words above a wider table is text, even if it starts with a digit.
  bool is_text(const Row& row) const {
    const Cells all = cells(row);
    const std::size_t space = all[0].find(' ');
    const bool is_phrase = filled(all) == 1 && filled(cells(rows_.back())) > 1 &&
                           space < all[0].find_first_of(".,") &&
                           !is_meant_as_number(all[0].substr(space + 1));
    return is_phrase || std::ranges::none_of(all, is_meant_as_number);
  }

  // Text that is too narrow to name the columns, even if the first needs no name.
  bool is_title(const Row& row) const {
    const bool may_lack_one = filled(cells(row)) > 1 || has_quoted_label(rows_.back());
    return is_text(row) &&
           filled_end(cells(row)) + (may_lack_one ? 1 : 0) < filled_end(cells(rows_.back()));
  }

  bool is_above_table(const Row& row) const {
    if (is_text(row)) return true;
    if (&row == &rows_.back()) return false;
    Cells all = cells(row);
    const auto is_value = [](const auto& cell) {
      return is_number(cell) || is_spreadsheet_error(cell);
    };
    // A header may go on with a row of units, such as [1/s].
    if (header_.number != 0)
      return options_.has_header == true && std::ranges::none_of(all, is_value);

    // pandas names unnamed columns 0, 1, 2 and so on, after an empty corner if it writes the index.
    const bool has_corner = filled_begin(all) == filled_begin(cells(rows_.back())) + 1;
    std::erase(all, "");
    if (!counts_from(0, all)) return options_.has_header == true && !table_.has_names_in_comment;
    const bool is_whole_vector =
        all.size() == 1 && static_cast<std::size_t>(&rows_.back() - &row) + 1 == options_.rows;
    return has_corner ||
           (!is_whole_vector &&
            ask_has_header(row, fmt::format("'{}' may be data, or column numbers", shown(row))));
  }

  void skip_title_and_header() {
    std::size_t skipped = 0;
    for (; skipped < rows_.size() && is_above_table(rows_[skipped]); ++skipped) {
      const Row& row = rows_[skipped];
      if (!is_title(row)) header_ = row;
      if (skipped < 5)
        file_.notes.push_back(
            fmt::format("skipped row {}, a title or header: {}", row.number, shown(row)));
    }
    if (skipped > 5)
      file_.notes.push_back(fmt::format("skipped {} more rows of text", skipped - 5));
    if (skipped == rows_.size())
      throw bad_input("row {} and all after it hold no numbers", rows_[0].number);
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(skipped));
  }

  std::string advice_on(const Row& row) const {
    if (has_comment_mark(row) && !is_spreadsheet_error(cells(row)[0]))
      return ". If the row is a comment, put a space after its mark";
    const bool may_be_header = header_.number == 0 || std::ranges::none_of(cells(row), is_number);
    return &row == &rows_[0] && may_be_header && options_.has_header != true
               ? ". If the first row is a title or header, add " + options_.header_option
               : "";
  }

  // Columns that are empty in every row, at either side, are a spreadsheet's margins.
  void find_columns() {
    end_column_ = first_column_ = filled_end(cells(rows_[0]));
    for (const Row& row : rows_) {
      const Cells all = cells(row);
      if (filled_end(all) != end_column_) {
        throw bad_input("row {} has {} columns, but row {} has {}: a cell is missing or extra{}",
                        row.number, filled_end(all), rows_[0].number, end_column_,
                        advice_on(*(&row - 1)));
      }
      first_column_ = std::min(first_column_, filled_begin(all));
    }

    // But a column that the header names is no margin: its numbers are missing.
    const Cells names = cells(header_);
    if (filled(names) < 2 || names.size() != cells(rows_[0]).size()) return;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || (i >= first_column_ && i < end_column_)) continue;
      throw bad_input("row {}, column {}: the cell is empty", rows_[0].number, i + 1);
    }
  }

  // pandas leaves the name of its labels empty, and R leaves it out.
  std::size_t count_label_columns() const {
    const Cells names = cells(header_);
    if (header_.number == 0 || end_column_ - first_column_ < 2) return 0;
    Cells column;
    for (const Row& row : rows_) column.push_back(values(row)[0]);
    const bool counts = column.size() > 1 && (counts_from(0, column) || counts_from(1, column));
    const bool are_words = std::ranges::none_of(column, is_meant_as_number);
    const auto is_fraction = [](const auto& cell) { return has_mark(cell) && is_number(cell); };

    std::size_t labels = 1;
    if (names.size() < end_column_) {
      if (std::ranges::any_of(column, is_fraction)) return 0;
      if (are_words || has_quoted_label(rows_[0])) return 1;
      if (!counts && table_.delimiter == ' ') return 0;  // The names are the words of a title.
    } else if (const std::string corner = lower_case(names[first_column_]); !corner.empty()) {
      if (corner != "index" && corner != "unnamed: 0") return 0;
      if (are_words || counts) return 1;
    } else {
      if (names[end_column_ - 1].empty()) return 0;
      while (names[first_column_ + labels].empty()) ++labels;
      if (labels == 1) return 1;
    }
    return ask_has_header(header_, "the first column under it may be data, or labels") ? labels : 0;
  }

  // One cell that has a single reading, such as 0.5 or 1.234,5, settles the file.
  char choose_decimal_mark() {
    std::pair<Row, std::string> ambiguous;
    for (const Row& row : rows_) {
      for (const std::string& cell : values(row)) {
        if (!has_mark(cell)) continue;
        const bool by_point = parse_cell(cell, '.').has_value();
        if (by_point != parse_cell(cell, ',').has_value()) return by_point ? '.' : ',';
        if (by_point && ambiguous.second.empty()) ambiguous = {row, cell};
      }
    }
    const auto& [row, cell] = ambiguous;
    if (cell.empty()) return '.';
    if (table_.delimiter == ',' && end_column_ > 1 && !contains(row.text, '"' + cell))
      return comma_overrules_csv() ? ',' : '.';
    const bool has_point = contains(cell, ".");
    const std::string ambiguity = fmt::format(
        "'{}' may be a fraction or thousands. Add --decimal {} for a fraction, or --decimal {} for "
        "thousands",
        cell, has_point ? "point" : "comma", has_point ? "comma" : "point");
    return ask_is_decimal_comma(row, ambiguity) ? ',' : '.';
  }

  void read_numbers(char decimal_mark) {
    Matrix& matrix = file_.matrix = {rows_.size(), end_column_ - first_column_};
    matrix.values.reserve(matrix.rows * matrix.cols);
    std::string grouped;
    for (const Row& row : rows_) {
      std::size_t column = first_column_;
      for (const std::string& cell : values(row)) {
        ++column;
        const std::optional<double> value = parse_cell(cell, decimal_mark);
        if (!value) {
          const char* fault = is_number(cell) ? "has another decimal mark than the cells before it"
                                              : "is not a number";
          throw bad_input(
              "row {}, column {}: {}{}", row.number, column,
              cell.empty() ? "the cell is empty" : fmt::format("'{}' {}", shortened(cell), fault),
              advice_on(row));
        }
        if (cell.find_first_of(decimal_mark == '.' ? ", '" : ". '") != std::string::npos)
          grouped = cell;
        if (options_.as_doubles)
          file_.doubles.push_back(*value);
        else
          matrix.values.push_back(to_single(*value, row.number, column, file_));
      }
    }
    if (!grouped.empty())
      file_.notes.push_back(fmt::format("read thousands separators, as in '{}'", grouped));
  }

  const std::string text_;
  const ReadOptions& options_;
  TextRows table_ = find_rows(text_);
  std::vector<Row>& rows_ = table_.rows;
  MatrixFile file_{.notes = table_.notes};
  Row header_;  ///< The last row above the table that is wide enough to name its columns.
  std::size_t first_column_ = 0, end_column_ = 0;
};

}  // namespace

MatrixFile parse_text_matrix(std::string_view text, const ReadOptions& options) {
  return TextReader(text, options).read();
}

}  // namespace cltour
