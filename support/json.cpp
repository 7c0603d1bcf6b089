#include "support/json.hpp"

#include <nlohmann/json.hpp>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

using LibraryJson = nlohmann::ordered_json;

struct ToLibrary {
  LibraryJson operator()(const Json::Array& items) const {
    LibraryJson array = LibraryJson::array();
    for (const Json& item : items) array.push_back(std::visit(*this, item.value()));
    return array;
  }
  LibraryJson operator()(const Json::Object& members) const {
    LibraryJson object = LibraryJson::object();
    for (const auto& [key, member] : members) object[key] = std::visit(*this, member.value());
    return object;
  }
  LibraryJson operator()(const auto& scalar) const { return scalar; }
};

Json from_library(const LibraryJson& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null()) return {};
  Json::Array items;
  Json::Object members;
  for (auto entry = json.begin(); entry != json.end(); ++entry) {
    if (json.is_array()) items.push_back(from_library(*entry));
    if (json.is_object()) members.emplace_back(entry.key(), from_library(*entry));
  }
  return json.is_array() ? Json(items) : Json(members);
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(const std::string& text) : value_(text) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(Value value, int) : value_(std::move(value)) {}
Json::Json(const Json& other) = default;
Json& Json::operator=(const Json& other) = default;
Json::~Json() = default;

Json Json::parse(std::string_view text) {
  const auto limit_depth = [](int depth, LibraryJson::parse_event_t, LibraryJson&) {
    if (depth > 32) throw Error(Failure::bad_input, "the JSON is nested more than 32 deep");
    return true;
  };
  try {
    return from_library(LibraryJson::parse(text, limit_depth));
  } catch (const LibraryJson::exception&) {
    throw Error(Failure::bad_input, "it is not valid JSON");
  }
}

std::string Json::dump() const {
  // A file's name need not be UTF-8, and JSON must be.
  const auto mend_text = LibraryJson::error_handler_t::replace;
  return std::visit(ToLibrary(), value_).dump(2, ' ', false, mend_text) + '\n';
}

const Json& Json::operator[](std::string_view key) const {
  static const Json null;
  if (const auto* members = std::get_if<Object>(&value_)) {
    for (const auto& [name, member] : *members) {
      if (name == key) return member;
    }
  }
  return null;
}

}  // namespace cltour
