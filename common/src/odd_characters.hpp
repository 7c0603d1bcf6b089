// Characters beyond ASCII, which a kernel's compiler handles badly.
#pragma once

#include <string>
#include <string_view>

namespace cltour {

inline bool is_beyond_ascii(char c) {
  return (c & 0x80) != 0;
}

bool is_utf8(std::string_view text);

struct OddCharacter {
  std::size_t offset = 0;
  std::string message;  ///< Empty if there is none.
};

/// The first character in the line's code that only looks like ASCII, or is not UTF-8.
OddCharacter find_odd_character(std::string_view line);

}  // namespace cltour
