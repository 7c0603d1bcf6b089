// A JSON value to build reports from. Only json.cpp sees the JSON library, which is slow to
// compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace cltour {

class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;
  using Value =
      std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Array, Object>;

  Json();
  Json(bool value);
  Json(double value);
  Json(const char* text);
  Json(std::string_view text);
  Json(const std::string& text);
  Json(Array items);
  Json(Object members);
  template <std::integral Integer>
  Json(Integer value) : Json(Value(static_cast<std::int64_t>(value)), 0) {}
  template <typename Item>
  Json(const std::vector<Item>& items) : Json(Array(items.begin(), items.end())) {}

  // Out of line, so that each sample does not compile them again.
  Json(const Json& other);
  Json& operator=(const Json& other);
  ~Json();

  /// Throws an Error if the text is not JSON.
  static Json parse(std::string_view text);
  std::string dump() const;

  const Value& value() const { return value_; }
  /// An object's member, or null.
  const Json& operator[](std::string_view key) const;

 private:
  Json(Value value, int /*to tell it from the public constructors*/);

  Value value_;
};

}  // namespace cltour
