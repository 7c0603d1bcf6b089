// Finds the table of numbers in a text file, by the rules in docs/matrix-files.md.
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

bool counts_from(std::size_t first, const Cells& cells) {
  return std::ranges::all_of(
      cells, [&](const std::string& cell) { return cell == std::to_string(first++); });
}

std::size_t filled(const Cells& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

bool has_small_letter(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

Error one_number_or_more(const Row& row) {
  return bad_input(
      "row {} is ambiguous: '{}' may be one number or several. Add --decimal comma for one, or "
      "--decimal point",
      row.number, shortened(row.text));
}

class TextReader {
 public:
  TextReader(std::string text, const ReadOptions& options)
      : text_(std::move(text)), options_(options) {}

  MatrixFile read() {
    find_rows();
    if (!delimiter_) choose_delimiter();
    skip_comments();
    skip_title_and_header();
    find_columns();
    skip_numbered_header();
    skip_label_column();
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

  static bool has_comment_mark(const Row& row) {
    const std::string_view text = trim(row.text);
    return text.starts_with('#') || text.starts_with('%') || text.starts_with("//");
  }

  void find_rows() {
    std::size_t number = 0, empty_rows = 0;
    for (std::string_view line : split(text_, '\n')) {
      if (++number == 1 && line.size() == 5 && line.starts_with("sep=")) {
        delimiter_ = line[4];
        file_.notes.emplace_back("skipped Excel's sep= line");
        continue;
      }
      const std::size_t hash = std::min(line.find(" #"), line.find("\t#"));
      if (hash < line.size() && !has_comment_mark({number, line})) {
        const std::string_view rest = line.substr(hash + 1);
        const bool is_cell = is_spreadsheet_error(rest.substr(0, rest.find_first_of(" \t,;"))) ||
                             (rest.starts_with("###") && !has_small_letter(rest));
        comments_ += is_cell ? 0 : 1;
        if (!is_cell) line = line.substr(0, hash);
      }
      const bool empty = line.find_first_not_of(" \t,;\"") == std::string_view::npos;
      if (!empty) rows_.push_back({number, line});
      if (empty && line.data() != text_.data() + text_.size()) ++empty_rows;
    }
    if (empty_rows) file_.notes.push_back(fmt::format("skipped {} empty row(s)", empty_rows));
  }

  // The delimiter that yields the most numbers, and the fewest other cells, in the last rows.
  void choose_delimiter() {
    std::vector<Row*> last;
    for (auto row = rows_.rbegin(); row != rows_.rend() && last.size() < 20; ++row) {
      if (!has_comment_mark(*row)) last.push_back(&*row);
    }
    // A semicolon with nothing after it separates nothing: MATLAB ends its rows so.
    const auto is_plain = [](const Row* row) {
      return row->text.find(';') >= row->text.find_last_not_of("; \t");
    };
    if (std::ranges::all_of(last, is_plain)) {
      for (Row& row : rows_) {
        ends_in_semicolons_ =
            ends_in_semicolons_ || (trim(row.text).ends_with(';') && !has_comment_mark(row));
        row.text = row.text.substr(0, row.text.find_last_not_of("; ") + 1);
      }
    }
    std::ptrdiff_t best_score = 0;
    for (const char candidate : {'\t', ';', ',', ' '}) {
      std::ptrdiff_t score = 0;
      bool splits = false;
      for (const Row* row : last) {
        const Cells all = split_cells(row->text, candidate);
        const std::ptrdiff_t numbers = std::ranges::count_if(all, is_number);
        splits = splits || (all.size() > 1 && numbers > 0);
        score += 2 * numbers - static_cast<std::ptrdiff_t>(filled(all));
      }
      if (!splits || (delimiter_ && score <= best_score)) continue;
      // Commas beside another delimiter are inside the numbers, as in 1,5;2,5.
      const bool is_decimal_mark = options_.decimal == "comma" && !contains(last[0]->text, "\"");
      if (candidate == ',' && (is_decimal_mark || (delimiter_ && best_score > 0))) continue;
      delimiter_ = candidate;
      best_score = score;
    }
    if (!delimiter_) delimiter_ = '\n';  // One column.
  }

  // A mark starts a comment if a space or a word follows it. #REF!,2 and #5,6 are rows of data.
  void skip_comments() {
    const auto last = std::find_if_not(rows_.rbegin(), rows_.rend(), has_comment_mark);
    width_ = last == rows_.rend() ? 0 : filled(cells(*last));
    const std::size_t first_row =
        width_ == 0 ? 0 : std::ranges::find_if_not(rows_, has_comment_mark)->number;
    std::size_t octave_variables = 0;
    comments_ += std::erase_if(rows_, [&](const Row& row) {
      if (!has_comment_mark(row)) return false;
      const std::string_view text = trim(row.text);
      // These announce numbers that are not the rows of one matrix.
      for (const char* start : {"# ndims:", "# type: diagonal", "# type: float diagonal",
                                "# type: sparse", "# type: range", "# type: double_range",
                                "# type: permutation", "%%MatrixMarket", "# name: "}) {
        if (!text.starts_with(start) || (contains(start, "name") && ++octave_variables == 1))
          continue;
        throw bad_input(
            "row {} ('{}') announces more than plain rows: in Octave, use csvwrite(file, full(A))",
            row.number, shortened(text));
      }
      const std::size_t after_mark = text.find_first_not_of("#%/");
      if (after_mark == std::string_view::npos) return true;
      const Cells all = cells({row.number, trim(text.substr(after_mark))});
      // NumPy writes its header as a comment.
      names_in_comment_ = names_in_comment_ || (row.number < first_row && all.size() == width_);
      if (is_spreadsheet_error(cells(row)[0])) return false;
      return text[after_mark] == ' ' || has_small_letter(all[0].substr(0, 2)) ||
             filled(cells(row)) != width_ || std::ranges::none_of(cells(row), is_meant_as_number);
    });
    if (comments_) file_.notes.push_back(fmt::format("skipped {} comment(s)", comments_));
    check_shape(rows_.size(), 1, {});
  }

  // A row of text that is too narrow to name the columns.
  bool is_title(const Row& row) const {
    const std::size_t names = filled(cells(row));
    const bool may_lack_one = names > 1 || has_quoted_label(rows_.back());
    return is_text(row) && names + (may_lack_one ? 1 : 0) < width_;
  }

  // One cell of several words above a wider table is a title, even if it starts with a digit.
  bool is_text(const Row& row) const {
    const Cells all = cells(row);
    const std::size_t space = all[0].find(' ');
    const bool is_phrase = filled(all) == 1 && width_ > 1 && space < all[0].find_first_of(".,") &&
                           !is_meant_as_number(all[0].substr(space + 1));
    return is_phrase || std::ranges::none_of(all, is_meant_as_number);
  }

  void skip_title_and_header() {
    const bool has_header = options_.header == "yes";
    bool header_is_due = has_header && !names_in_comment_ && rows_.size() > 1;
    const auto is_above_table = [&](const Row& row) {
      // A header may go on with a row of units, such as [1/s].
      const auto is_value = [](const auto& cell) {
        return is_number(cell) || is_spreadsheet_error(cell);
      };
      return is_text(row) || header_is_due ||
             (has_header && std::ranges::none_of(cells(row), is_value));
    };
    std::size_t skipped = 0;
    for (; skipped < rows_.size() && is_above_table(rows_[skipped]); ++skipped) {
      header_ = rows_[skipped];
      header_is_due = header_is_due && is_title(header_);
      if (skipped < 5)
        file_.notes.push_back(fmt::format("skipped row {}, a title or header: {}", header_.number,
                                          shortened(header_.text)));
    }
    if (skipped > 5)
      file_.notes.push_back(fmt::format("skipped {} more rows of text", skipped - 5));
    if (skipped == rows_.size())
      throw bad_input("row {} and all after it hold no numbers", rows_[0].number);
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(skipped));
  }

  std::string_view way_out(const Row& row) const {
    if (has_comment_mark(row) && !is_spreadsheet_error(cells(row)[0]))
      return ". If the row is a comment, put a space after its mark";
    const bool may_be_header =
        header_.number == 0 || is_title(header_) || std::ranges::none_of(cells(row), is_number);
    return &row == &rows_[0] && may_be_header && options_.header != "yes"
               ? ". If the first row is a title or header, add --header yes"
               : "";
  }

  // Columns that are empty in every row, at either side, are a spreadsheet's margins.
  void find_columns() {
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    first_column_ = max_extent;
    for (const Row& row : rows_) {
      const Cells all = cells(row);
      const std::size_t end = all.rend() - std::find_if(all.rbegin(), all.rend(), is_filled);
      if (&row != &rows_[0] && end != end_column_) {
        throw bad_input("row {} has {} columns, but row {} has {}: a cell is missing or extra{}",
                        row.number, end, rows_[0].number, end_column_, way_out(*(&row - 1)));
      }
      first_column_ =
          std::min<std::size_t>(first_column_, std::ranges::find_if(all, is_filled) - all.begin());
      end_column_ = end;
    }
    check_shape(rows_.size(), end_column_, {});

    // But a column that the header names is no margin: its numbers are missing.
    const Cells names = cells(header_);
    if (delimiter_ == ' ' || filled(names) < 2 || names.size() != cells(rows_[0]).size()) return;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || (i >= first_column_ && i < end_column_)) continue;
      throw bad_input("row {}, column {}: the cell is empty", rows_[0].number, i + 1);
    }
  }

  // pandas names unnamed columns 0, 1, 2 and so on, after an empty corner if it writes the index.
  void skip_numbered_header() {
    if (header_.number != 0 || rows_.size() < 2 || options_.header == "no") return;
    Cells first = values(rows_[0]);
    const bool has_corner = first.size() > 1 && first[0].empty();
    if (has_corner) first.erase(first.begin());
    if (!counts_from(0, first)) return;
    const bool over_fractions = std::all_of(rows_.begin() + 1, rows_.end(), [this](const Row& row) {
      return std::ranges::all_of(values(row), [](const std::string& cell) {
        return cell.find_first_of(".,en") != std::string::npos;
      });
    });
    if (!has_corner && !over_fractions && (delimiter_ == ' ' || first.size() == 1)) return;
    if (!has_corner && (!over_fractions || first.size() == 1)) {
      throw bad_input(
          "row {} is ambiguous: '{}' may be data, or pandas' column numbers. Add --header no or "
          "--header yes",
          rows_[0].number, shortened(rows_[0].text));
    }
    header_ = rows_[0];
    rows_.erase(rows_.begin());
    file_.notes.push_back(fmt::format(
        "skipped row {}, pandas' column numbers (--header no keeps it)", header_.number));
  }

  static bool has_quoted_label(const Row& row) {
    return trim(row.text).starts_with('"') && !trim(row.text).ends_with('"');
  }

  // pandas leaves the name of its labels empty, and R leaves it out.
  void skip_label_column() {
    const Cells names = cells(header_);
    const std::size_t width = end_column_ - first_column_;
    if (header_.number == 0 || width < 2 || names.size() <= first_column_) return;
    Cells column;
    for (const Row& row : rows_) column.push_back(values(row)[0]);
    const bool counts = column.size() > 1 && (counts_from(0, column) || counts_from(1, column));
    const std::string corner = lower_case(names[first_column_]);
    bool labels = names.size() >= end_column_ && !names[end_column_ - 1].empty() &&
                  (corner.empty() || corner == "index" || corner == "unnamed: 0");
    if (!labels && names.size() + 1 == end_column_ && filled(names) + 1 == width) {
      const bool quoted_as_by_r =
          trim(header_.text).starts_with('"') && has_quoted_label(rows_[0]) &&
          (!is_number(column[0]) || column[0].find_first_of(".,") == std::string::npos);
      const bool are_words = std::ranges::none_of(column, is_meant_as_number);
      labels = quoted_as_by_r || (width > 2 && (are_words || (counts && options_.header == "yes")));
      if (!labels && counts && width > 2 && options_.header != "no") {
        throw bad_input(
            "row {} is ambiguous: it may be a title, or name all columns but a first one of "
            "labels. Add --header no or --header yes",
            header_.number);
      }
    }
    first_column_ += labels ? 1 : 0;
    if (labels) file_.notes.emplace_back("skipped the first column, which labels the rows");
    if (!labels && counts)
      file_.notes.emplace_back("kept the first column as data, though it counts like an index");
  }

  char choose_decimal_mark() {
    // 1,05 over 2,50 may be one column of fractions, and so may 1,2; over 3,4;.
    if (delimiter_ == ',' && end_column_ == 2 && options_.decimal.empty() &&
        std::ranges::all_of(
            rows_, [](const Row& row) { return parse_cell(trim(row.text), ',').has_value(); })) {
      for (const Row& row : rows_) {
        const std::string second = cells(row)[1];
        if (ends_in_semicolons_ || (second.size() > 1 && second[0] == '0' && second[1] != 'e'))
          throw one_number_or_more(row);
      }
    }
    std::string with_point;  // Cells that read both ways.
    std::pair<std::size_t, std::string> with_comma;
    for (const Row& row : rows_) {
      for (const std::string& cell : values(row)) {
        if (cell.find_first_of(".,") == std::string::npos) continue;
        const bool by_point = parse_cell(cell, '.').has_value();
        if (by_point != parse_cell(cell, ',').has_value()) return by_point ? '.' : ',';
        if (by_point && contains(cell, ".")) with_point = cell;
        if (by_point && contains(cell, ",") && !with_comma.first) with_comma = {row.number, cell};
      }
    }
    if (!options_.decimal.empty()) return options_.decimal == "comma" ? ',' : '.';
    if (with_comma.first && delimiter_ == ';' && with_point.empty())
      return ',';  // Semicolons are used where the comma is taken.
    if (with_comma.first) {
      throw bad_input(
          "row {} is ambiguous: the comma in '{}' may mark decimals or thousands. Add --decimal "
          "comma or --decimal point",
          with_comma.first, with_comma.second);
    }
    if (!with_point.empty() && delimiter_ != ',') {
      file_.notes.push_back(fmt::format(
          "read the point in '{}' as a decimal point; if it marks thousands, add --decimal comma",
          with_point));
    }
    return '.';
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
              way_out(row));
        }
        if (cell.find_first_of(decimal_mark == '.' ? ", '" : ". '") != std::string::npos)
          grouped = cell;
        matrix.values.push_back(to_single(*value, row.number, column, file_));
      }
    }
    if (!grouped.empty())
      file_.notes.push_back(fmt::format("read thousands separators, as in '{}'", grouped));
  }

  const std::string text_;
  const ReadOptions& options_;
  std::vector<Row> rows_;
  Row header_;  ///< The last row skipped above the table.
  char delimiter_ = '\0';
  bool ends_in_semicolons_ = false, names_in_comment_ = false;
  std::size_t comments_ = 0, width_ = 0, first_column_ = 0, end_column_ = 0;
  MatrixFile file_;
};

std::optional<MatrixFile> try_reading(const std::string& text, const ReadOptions& options) try {
  return TextReader(text, options).read();
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

// A no-break space between digits may group thousands, as in French, or separate two numbers.
MatrixFile parse_text_matrix(std::string_view text, const ReadOptions& options) {
  std::string separated = with_plain_characters(text, ' ');
  const std::string joined = separated == text ? "" : with_plain_characters(text, '\'');
  if (const auto file =
          joined.empty() || joined == separated ? std::nullopt : try_reading(joined, options)) {
    if (file->matrix.cols > 1 || options.decimal == "comma" || !try_reading(separated, options))
      return *file;
    const auto at = std::ranges::mismatch(joined, separated).in1;
    const std::size_t row = std::count(joined.begin(), at, '\n');
    if (options.decimal.empty()) throw one_number_or_more({row + 1, split(separated, '\n')[row]});
  }
  return TextReader(std::move(separated), options).read();
}

}  // namespace cltour
