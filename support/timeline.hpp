// When each command ran, with every device's clock aligned to the host's.
#pragma once

#include <CL/opencl.hpp>

#include <map>
#include <string>
#include <vector>

#include "support/command_line.hpp"
#include "support/json.hpp"

namespace cltour {

/// Times are on the clock of host_ms().
struct Span {
  std::string lane;
  std::string label;  ///< Its first word chooses the colour.
  double queued = 0;
  double start = 0;
  double end = 0;
};

class Timeline {
 public:
  explicit Timeline(std::string title = {}) : title_(std::move(title)) {}

  /// A finished command of a queue with profiling.
  void add(const std::string& lane, const std::string& label, const cl::Event& event);
  /// Something that the host did.
  void add(const std::string& lane, const std::string& label, double start_ms, double end_ms);

  const std::string& title() const { return title_; }
  const std::vector<Span>& spans() const { return spans_; }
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

  std::string title_;
  std::vector<Span> spans_;
  std::map<cl_device_id, ClockPair> clocks_;
};

/// Draws the timelines in the terminal, to one scale.
void say_timelines(const std::vector<Timeline>& timelines);

/// Writes the files that --svg and --trace ask for.
void save_timelines(const std::vector<Timeline>& timelines, const CommonOptions& options);

Json to_json(const Timeline& timeline);

}  // namespace cltour
