// Text for the person at the terminal.
#pragma once

#include <fmt/core.h>
#include <CL/opencl.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/stopwatch.hpp"

namespace cltour {

/// From here on, standard output is kept for one JSON document.
void use_json_output();
bool json_output();

/// Writes to standard output, unless that is kept for JSON.
void write_text(std::string_view text);

/// One line of the report.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  write_text(fmt::format(format, std::forward<Args>(args)...) + '\n');
}

/// Prose in lines that fit a terminal, indented under its label.
std::string wrap(std::string_view prose, std::string_view label = {});
void say_wrapped(std::string_view prose, std::string_view label = {});

/// Names the device, as each sample does first.
void say_device(const cl::Device& device);

/// A remark on standard error.
void note(std::string_view text);

/// The first row is the heading. `alignment` has an 'l' or an 'r' for each column.
using Table = std::vector<std::vector<std::string>>;
void say_table(const Table& rows, std::string_view alignment);

enum class Colour { red = 31, green, yellow, blue, magenta, cyan };

/// The text in colour if standard output is a terminal and NO_COLOR is not set, else as it is.
std::string paint(std::string_view text, Colour colour);

/// "512 MiB".
std::string format_bytes(double bytes);

/// One line on standard error that rewrites itself: on a terminal only, and after the first second.
class Progress {
 public:
  ~Progress() { clear(); }
  void show(std::string_view text);
  void clear();

 private:
  Stopwatch since_start_;
  bool shown_ = false;
};

/// As event.wait(), but shows progress meanwhile.
void wait_with_progress(const cl::Event& event, std::string_view what);

}  // namespace cltour
