// Errors, remarks, colour and progress, for the person at the terminal.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "cltour/errors.hpp"

namespace cltour {

/// The error to throw for a bad option or file.
template <typename... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {Failure::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

/// A remark on standard error.
void note(std::string_view text);

enum class Colour { red = 31, green, yellow, blue, magenta, cyan };

/// The text in colour if standard output is a terminal and NO_COLOR is not set, else as it is.
std::string paint(std::string_view text, Colour colour);

/// "512 MiB".
std::string format_bytes(double bytes);
std::string format_bytes(std::integral auto bytes) {
  return format_bytes(static_cast<double>(bytes));
}

/// While it lives, a line on standard error says what the program is busy with: on a terminal only,
/// and after the program's first second.
class Progress {
 public:
  explicit Progress(const std::string& what);

 private:
  std::jthread ticker_;
};

}  // namespace cltour
