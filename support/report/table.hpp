// Results as data, from which the printed table, the JSON and the bar chart all come.
//
//   table.push_back({{"kernel", name, "kernel"},
//                    {"ms", ms, "time, ms", "{:.3f}"},
//                    {"", first_ms / ms, "gain", "{:.2f}x"},  // No key: not in the JSON.
//                    {"max_error", error}});                  // No heading: not printed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/report/json.hpp"
#include "support/verify/verify.hpp"

namespace cltour {

/// What to print for a value that no pattern suits, such as "4x4" for [4, 4].
struct ShownAs {
  std::string text;
};

/// One value of a row, with its key in the JSON and the heading of its column.
struct Field {
  Field(std::string json_key, Json json_value);
  /// `pattern` is {fmt}'s, for a number or a string. A null is printed as "-".
  Field(std::string json_key, Json json_value, std::string column, const char* pattern = "{}");
  Field(std::string json_key, Json json_value, std::string column, ShownAs shown);

  std::string key;
  Json value;
  std::optional<std::string> heading;
  std::string text;
};

/// Every row of a table has the same headings, in the same order.
using TableRow = std::vector<Field>;
using Table = std::vector<TableRow>;

/// Numbers stand to the right of their columns, and all else to the left. No rows give no text.
std::string format_table(const Table& table);

Json to_json(const TableRow& row);
Json to_json(const Table& table);

/// The value of the key `correct`: true, false, or null if the check was inconclusive.
Json correct_or_null(const Verdict& verdict);

/// That key, and a column that says "right" or "WRONG".
Field result_field(const Verdict& verdict);

}  // namespace cltour
