// When each command ran, with every device's clock aligned to the host's.
#pragma once

#include <CL/opencl.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/report/report.hpp"

namespace cltour {

/// Times are on the clock of host_ms().
struct Span {
  std::string lane;
  std::string label;  ///< Its first word chooses the colour.
  double queued = 0;
  double start = 0;
  double end = 0;
  std::optional<std::size_t> cause;  ///< The span from which a trace draws an arrow to this one.
};

/// What made the command in one lane wait for the command in another.
struct Wait {
  std::string from, to;
  std::string label;
  std::string top;  ///< If given, it is drawn as a wall from this lane down, and not as an arrow.
};

class Timeline {
 public:
  explicit Timeline(std::string heading = {}) : title(std::move(heading)) {}

  std::string title;
  std::vector<Span> spans;
  std::vector<Wait> waits;
  bool has_dummies = false;  ///< A command had dummy timestamps, so nothing can be drawn.

  /// A finished command of a queue with profiling.
  void add(const std::string& lane, const std::string& label, const cl::Event& event);
  /// Something that the host did.
  void add(const std::string& lane, const std::string& label, double start_ms, double end_ms);

  std::vector<std::string> lanes() const;
  double origin() const;  ///< The earliest time in it.
  double length() const;

 private:
  /// One moment, as the two clocks show it.
  struct ClockPair {
    cl_ulong device_ns = 0;
    double host_ms = 0;
  };
  const ClockPair& clocks_of(const cl::CommandQueue& queue);

  std::map<cl_device_id, ClockPair> clocks_;
};

/// Draws the timelines in the terminal, to one scale.
void say_timelines(const Report& report, const std::vector<Timeline>& timelines);

/// Writes the picture and the Chrome trace, each unless its name is empty. Throws an Error if they
/// would show dummy timestamps.
void save_timelines(const std::vector<Timeline>& timelines, const std::string& svg_file,
                    const std::string& trace_file);

/// The spans, or null if it has dummies.
Json to_json(const Timeline& timeline);

/// A finished command's running time in ms, or else null, with a note that its timestamps are
/// dummies.
Json ms_or_null(const cl::Event& event);

}  // namespace cltour
