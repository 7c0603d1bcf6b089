#include "support/report/table.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "support/report/text.hpp"

namespace cltour {
namespace {

std::string format_value(const Json& value, const char* pattern) {
  if (value.is_null()) return "-";
  if (value.is_string()) return fmt::format(fmt::runtime(pattern), value.get<std::string>());
  if (value.is_number_float()) return fmt::format(fmt::runtime(pattern), value.get<double>());
  return fmt::format(fmt::runtime(pattern), value.get<std::int64_t>());
}

}  // namespace

Field::Field(std::string json_key, Json json_value)
    : key(std::move(json_key)), value(std::move(json_value)) {}

Field::Field(std::string json_key, Json json_value, std::string column, const char* pattern)
    : key(std::move(json_key)),
      value(std::move(json_value)),
      heading(std::move(column)),
      text(format_value(value, pattern)) {}

Field::Field(std::string json_key, Json json_value, std::string column, ShownAs shown)
    : key(std::move(json_key)),
      value(std::move(json_value)),
      heading(std::move(column)),
      text(std::move(shown.text)) {}

std::string format_table(const Table& table) {
  if (table.empty()) return {};
  std::vector<std::vector<std::string>> lines(1 + table.size());
  std::string alignment;
  for (std::size_t column = 0; column < table[0].size(); ++column) {
    if (!table[0][column].heading) continue;
    lines[0].push_back(*table[0][column].heading);
    alignment += 'l';
    for (std::size_t row = 0; row < table.size(); ++row) {
      const Field& field = table[row].at(column);
      lines[1 + row].push_back(field.text);
      if (field.value.is_number() || field.text == "-") alignment.back() = 'r';
    }
  }
  return align_columns(lines, alignment);
}

Json to_json(const TableRow& row) {
  Json object = Json::object();
  for (const Field& field : row) {
    if (!field.key.empty()) object[field.key] = field.value;
  }
  return object;
}

Json to_json(const Table& table) {
  Json list = Json::array();
  for (const TableRow& row : table) list.push_back(to_json(row));
  return list;
}

Json correct_or_null(const Verdict& verdict) {
  if (verdict.correct && !verdict.conclusive) return nullptr;
  return verdict.correct;
}

Field result_field(const Verdict& verdict) {
  return {"correct", correct_or_null(verdict), "result",
          ShownAs{verdict.correct ? "right" : "WRONG"}};
}

}  // namespace cltour
