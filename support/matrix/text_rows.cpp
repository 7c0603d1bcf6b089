#include "support/matrix/text_rows.hpp"

#include <algorithm>
#include <ranges>

#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";

bool has_open_quote(std::string_view text) {
  return std::ranges::count(text, '"') % 2 != 0;
}

// But "" alone is how pandas writes a missing number in a single column.
bool is_empty(std::string_view row) {
  return row.find_first_not_of(" \t,;\"") > row.size() && !has_open_quote(row) && row != "\"\"";
}

// Of those that split the lowest row that can be split, the one that breaks the fewest numbers.
char choose_delimiter(const std::vector<Row>& rows) {
  auto last = rows | std::views::reverse | std::views::filter(std::not_fn(has_comment_mark)) |
              std::views::take(20);
  char best = '\n';
  std::size_t fewest = SIZE_MAX;
  for (const Row& lowest : last) {
    for (const char candidate : {'\t', ';', ',', ' ', no_break_space}) {
      if (split_cells(without_row_end(trim(lowest.text)), candidate).size() < 2) continue;
      std::size_t broken = 0;
      for (const Row& row : last) {
        for (const std::string& cell : split_cells(row.text, candidate))
          broken += is_meant_as_number(cell) && !is_number(cell) ? 1 : 0;
      }
      if (broken < fewest) best = candidate, fewest = broken;
    }
    if (best != '\n') break;
  }
  return best;
}

// Where a comment starts after a row's cells. #REF! and #### are cells, and so is a name: run #2.
std::size_t trailing_comment(std::string_view line) {
  const std::size_t space = std::min(line.find(" #"), line.find("\t#"));
  if (space >= line.size() || has_comment_mark({0, line})) return line.size();
  const std::string_view before = line.substr(0, space), rest = line.substr(space + 1);
  const bool is_cell = is_spreadsheet_error(rest.substr(0, rest.find_first_of(" \t,;"))) ||
                       (rest.starts_with("###") && rest.find_first_of(small_letters) > rest.size());
  const bool is_name = has_open_quote(before) ||
                       (!rest.starts_with("# ") && before.find_first_of("0123456789") > space);
  return is_cell || is_name ? line.size() : space;
}

// A mark starts a comment if a space or a word follows it. #REF!,2 and #5,6 are rows of data.
bool is_comment(const Cells& cells, std::size_t width) {
  if (is_spreadsheet_error(cells[0])) return false;
  const bool is_mark_alone = cells[0].size() < 3 && !is_meant_as_number(cells[0]);
  return is_mark_alone || contains(cells[0], " ") ||
         cells[0].find_first_of(small_letters) != std::string::npos || filled(cells) != width ||
         !is_meant_as_number(cells[width - 1]) || (width > 2 && !is_meant_as_number(cells[1]));
}

// Below the first row, #n/a,1 is a row with a broken cell, whatever the spreadsheet's language.
bool is_broken_row(const Cells& cells, std::size_t width, char delimiter) {
  return delimiter != ' ' && width > 1 && cells.size() == width && cells[0].size() > 1 &&
         cells[0][0] == '#' && cells[0][1] != ' ' &&
         std::all_of(cells.begin() + 1, cells.end(), is_number);
}

// These comments announce numbers that are not the rows of one matrix.
void refuse_other_formats(const Row& row, std::size_t& octave_variables) {
  const std::string_view text = trim(row.text);
  for (const char* start :
       {"# ndims:", "# type: diagonal", "# type: float diagonal", "# type: sparse", "# type: range",
        "# type: double_range", "# type: permutation", "%%MatrixMarket", "# name: "}) {
    if (!text.starts_with(start) || (contains(start, "name") && ++octave_variables == 1)) continue;
    throw bad_input(
        "row {} ('{}') announces more than plain rows: in Octave, use csvwrite(file, full(A))",
        row.number, shortened(text));
  }
}

std::size_t skip_comments(TextRows& table) {
  const auto cells = [&](std::string_view text) { return split_cells(text, table.delimiter); };
  const auto last = std::find_if_not(table.rows.rbegin(), table.rows.rend(), has_comment_mark);
  const std::size_t width = last == table.rows.rend() ? 0 : filled(cells(last->text));
  bool is_at_top = true;
  std::size_t octave_variables = 0;
  return std::erase_if(table.rows, [&](const Row& row) {
    if (!has_comment_mark(row)) return is_at_top = false;
    refuse_other_formats(row, octave_variables);
    const std::size_t words = std::min(row.text.find_first_not_of("#%/ \t"), row.text.size());
    if (is_at_top && filled(cells(row.text.substr(words))) == width)
      table.has_names_in_comment = true;
    if (!is_at_top && is_broken_row(cells(row.text), width, table.delimiter)) return false;
    return width == 0 || is_comment(cells(row.text), width);
  });
}

// A row of empty cells between rows of numbers is also how pandas writes a row of NaNs.
void refuse_gap(const TextRows& table, const Row& empty) {
  const auto below = std::ranges::upper_bound(table.rows, empty.number, {}, &Row::number);
  if (table.delimiter == ' ' || below == table.rows.begin() || below == table.rows.end()) return;
  const std::size_t width = split_cells(empty.text, table.delimiter).size();
  const auto ends_in_number = [&](const Row& row) {
    const Cells cells = split_cells(row.text, table.delimiter);
    return cells.size() == width && is_number(cells.back());
  };
  if (width < 2 || !ends_in_number(*std::prev(below)) || !ends_in_number(*below)) return;
  throw bad_input("row {} has only empty cells: fill them in, or delete the row", empty.number);
}

}  // namespace

bool has_comment_mark(const Row& row) {
  const std::string_view text = trim(row.text);
  return text.starts_with('#') || text.starts_with('%') || text.starts_with("//");
}

TextRows find_rows(std::string_view text) {
  TextRows table;
  std::size_t number = 0, comments = 0;
  std::vector<Row> empty_rows;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string_view line : split(text, '\n')) {
    const Row row{++number, line.substr(0, trailing_comment(line))};
    comments += row.text == line ? 0 : 1;
    if (number == 1 && line.size() == 5 && line.starts_with("sep=")) {
      table.delimiter = line[4];
      table.delimiter_is_stated = true;
      table.notes.emplace_back("skipped Excel's sep= line");
    } else if (is_empty(row.text)) {
      empty_rows.push_back(row);
    } else {
      table.rows.push_back(row);
    }
  }
  if (!table.delimiter_is_stated) table.delimiter = choose_delimiter(table.rows);
  comments += skip_comments(table);
  for (const Row& row : table.rows) {
    // A header's quote may close on the next line. A number's may not.
    if (has_open_quote(row.text) &&
        (&row == &table.rows.back() ||
         std::ranges::any_of(split_cells(row.text, table.delimiter), is_number))) {
      throw bad_input(
          "row {} ends inside a quote, so the file is cut off or damaged: save it again",
          row.number);
    }
  }
  for (const Row& empty : empty_rows) refuse_gap(table, empty);
  if (!empty_rows.empty())
    table.notes.push_back(fmt::format("skipped {} empty row(s)", empty_rows.size()));
  if (comments) table.notes.push_back(fmt::format("skipped {} comment(s)", comments));
  return table;
}

}  // namespace cltour
