#include "support/console.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "cltour/devices.hpp"
#include "common/src/text.hpp"
#include "support/system.hpp"

namespace cltour {
namespace {

bool output_is_json = false;

}  // namespace

void use_json_output() {
  output_is_json = true;
}

bool json_output() {
  return output_is_json;
}

void write_text(std::string_view text) {
  if (!output_is_json) write_standard_output(text);
}

std::string wrap(std::string_view prose, std::string_view label) {
  constexpr std::size_t width = 92;
  std::string text;
  std::string line(label);
  for (const std::string_view word : split(prose, ' ')) {
    if (line.size() > label.size() && line.size() + word.size() >= width) {
      text += line + '\n';
      line.assign(label.size(), ' ');
    }
    line.append(line.size() > label.size() ? " " : "").append(word);
  }
  return text + line + '\n';
}

void say_wrapped(std::string_view prose, std::string_view label) {
  write_text(wrap(prose, label));
}

void say_device(const cl::Device& device) {
  say("Device: {} ({})", device_name(device), device_kind(device));
}

void note(std::string_view text) {
  fmt::print(stderr, "note: {}\n", text);
}

void say_table(const Table& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), display_width(row[i]));
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    say("{}", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string paint(std::string_view text, Colour colour) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (!is_terminal(stdout) || (no_colour && *no_colour)) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text);
}

std::string format_bytes(double bytes) {
  for (const char* unit : {"bytes", "KiB", "MiB", "GiB", "TiB"}) {
    if (bytes < 1024) return fmt::format("{:.4g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.4g} PiB", bytes);
}

void Progress::clear() {
  if (shown_) std::fputs("\r\033[K", stderr);
  shown_ = false;
}

void Progress::show(std::string_view text) {
  if (!is_terminal(stderr) || since_start_.ms() < 1000) return;
  fmt::print(stderr, "\r\033[K{}", text.substr(0, 78));
  shown_ = true;
}

void wait_with_progress(const cl::Event& event, std::string_view what) {
  event.getInfo<CL_EVENT_COMMAND_QUEUE>().flush();
  Progress progress;
  const Stopwatch waited;
  while (is_terminal(stderr) && event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
    progress.show(fmt::format("{}: {:.0f} s", what, waited.ms() / 1000));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  event.wait();
}

}  // namespace cltour
