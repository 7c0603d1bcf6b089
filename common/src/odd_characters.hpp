// Characters beyond ASCII, which a kernel's compiler handles badly.
#pragma once

#include <string>
#include <string_view>

namespace cltour {

inline bool is_beyond_ascii(char c) {
  return (c & 0x80) != 0;
}

bool is_utf8(std::string_view text);

/// For text in an encoding that we do not know: changes only the bytes that would break a build.
std::string pass_over_unknown_bytes(std::string_view text);

struct LookAlike {
  std::size_t offset = 0;
  std::string message;  ///< Empty if there is none.
};

/// The first character in the line's code that only looks like ASCII.
LookAlike find_look_alike(std::string_view line);

}  // namespace cltour
