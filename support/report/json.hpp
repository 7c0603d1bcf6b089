#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace cltour {

using Json = nlohmann::ordered_json;

/// Indented, and with bytes that are not UTF-8 replaced: a file's name may have such.
inline std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace cltour
