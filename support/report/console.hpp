// Text for the person at the terminal.
#pragma once

#include <fmt/format.h>
#include <CL/opencl.hpp>

#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "cltour/errors.hpp"

namespace cltour {

/// Whether standard output is kept for one JSON document.
inline bool json_output = false;

/// Writes to standard output, unless that is kept for JSON. If that fails it throws an Error,
/// unless the command has files to write: then it goes on, and print_json throws.
void write_text(std::string_view text);

/// One line of the report.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  write_text(fmt::format(format, std::forward<Args>(args)...) + '\n');
}

/// The error to throw for a bad option or file.
template <typename... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {Failure::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

/// A paragraph of the report, indented under its label.
void say_wrapped(std::string_view prose, std::string_view label = {});

/// Names the device, as each sample does first.
void say_device(const cl::Device& device);

/// A remark on standard error.
void note(std::string_view text);

/// The first row is the heading. `alignment` has an 'l' or an 'r' for each column.
using Table = std::vector<std::vector<std::string>>;
std::string format_table(const Table& rows, std::string_view alignment);
void say_table(const Table& rows, std::string_view alignment);

enum class Colour { red = 31, green, yellow, blue, magenta, cyan };

/// The text in colour if standard output is a terminal and NO_COLOR is not set, else as it is.
std::string paint(std::string_view text, Colour colour);

/// "512 MiB".
std::string format_bytes(double bytes);

/// While it lives, a line on standard error says what the program is busy with: on a terminal only,
/// and after the program's first second.
class Progress {
 public:
  explicit Progress(const std::string& what);

 private:
  std::jthread ticker_;
};

}  // namespace cltour
