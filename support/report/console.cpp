#include "support/report/console.hpp"

#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "support/os/output.hpp"
#include "support/os/stopwatch.hpp"
#include "support/report/text.hpp"

namespace cltour {

static const Stopwatch since_start;

void note(std::string_view text) {
  write_standard_error(fmt::format("note: {}\n", text));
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
