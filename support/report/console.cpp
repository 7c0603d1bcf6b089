#include "support/report/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "cltour/devices.hpp"
#include "support/cli/file_guard.hpp"
#include "support/os/output.hpp"
#include "support/os/stopwatch.hpp"
#include "support/report/text.hpp"

namespace cltour {

static const Stopwatch since_start;

void write_text(std::string_view text) {
  if (!json_output) write_standard_output(text);
  if (!has_outputs()) check_standard_streams();
}

void say_wrapped(std::string_view prose, std::string_view label) {
  write_text(wrap(prose, label));
}

void say_device(const cl::Device& device) {
  say("Device: {} ({})", device_name(device), device_kind(device));
}

void note(std::string_view text) {
  write_standard_error(fmt::format("note: {}\n", text));
}

std::string format_table(const Table& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), display_width(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

void say_table(const Table& rows, std::string_view alignment) {
  write_text(format_table(rows, alignment));
}

std::string paint(std::string_view text, Colour colour) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (!isatty(STDOUT_FILENO) || (no_colour && *no_colour)) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text);
}

std::string format_bytes(double bytes) {
  for (const char* unit : {"bytes", "KiB", "MiB", "GiB", "TiB"}) {
    if (bytes < 1024) return fmt::format("{:.4g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.4g} PiB", bytes);
}

Progress::Progress(const std::string& what) {
  if (!isatty(STDERR_FILENO)) return;
  ticker_ = std::jthread([what](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any until_stopped;
    while (!stop.stop_requested()) {
      const double seconds = since_start.ms() / 1000;
      if (seconds > 1)
        write_standard_error(fmt::format("\r\033[K{}: {:.0f} s", shortened(what, 66), seconds));
      until_stopped.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
    }
    if (since_start.ms() > 1000) write_standard_error("\r\033[K");
  });
}

}  // namespace cltour
