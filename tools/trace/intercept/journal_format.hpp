// The file that each traced process leaves for the launcher. It is a run of records, which the
// process keeps mapped and counts in, so that no crash can lose them. Times are in nanoseconds
// since the launcher started the program.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace cltour::trace {

constexpr const char* journal_folder_variable = "CLTOUR_TRACE_JOURNALS";
constexpr const char* start_variable = "CLTOUR_TRACE_START_NS";  ///< On the steady clock.
constexpr const char* most_intervals_variable = "CLTOUR_TRACE_INTERVALS";
constexpr const char* log_calls_variable = "CLTOUR_TRACE_CALLS";
constexpr const char* capture_kernel_variable = "CLTOUR_TRACE_CAPTURE_KERNEL";
constexpr const char* capture_launch_variable = "CLTOUR_TRACE_CAPTURE_LAUNCH";
constexpr const char* capture_folder_variable = "CLTOUR_TRACE_CAPTURE_FOLDER";

/// The file grows by this much. No record lies in two chunks, and zeros fill what is left of one.
constexpr std::size_t chunk_size = 512 << 10;

/// A record is this, then one of the structs below, then JSON that says what it is about.
struct RecordHead {
  enum Type : std::uint32_t { none, busy, place, kernel, build, interval, open_call } type;
  std::uint32_t size;  ///< Of all three parts.
};

/// Where two go on at once, the time counts for the earlier in this list.
enum class Activity { kernels, transfers, building, set_up, waiting };

/// How much of each slice of the run went to each activity but waiting. When the run outgrows the
/// slices, they double in length.
struct Busy {
  static constexpr auto type = RecordHead::busy;
  using Slice = std::array<std::int64_t, 4>;

  int doublings;
  std::array<Slice, 8192> slices;

  std::int64_t slice_ns() const { return std::int64_t{1024} << doublings; }

  void add(Activity activity, std::int64_t start, std::int64_t end) {
    if (activity == Activity::waiting) return;
    while (end > slice_ns() * std::ssize(slices)) double_length();
    for (start = std::max<std::int64_t>(start, 0); start < end;) {
      const std::int64_t slice = start / slice_ns(), stop = std::min(end, (slice + 1) * slice_ns());
      slices[slice][static_cast<int>(activity)] += stop - start;
      start = stop;
    }
  }

  /// Adds the slice to the sum, without what it has more of than it is long.
  void add_to(Slice& sum, const Slice& slice) const {
    std::int64_t room = slice_ns();
    for (std::size_t i = 0; i < slice.size(); room -= std::min(room, slice[i++]))
      sum[i] += std::min(room, slice[i]);
  }

  void double_length() {
    for (std::size_t i = 0; i < slices.size(); ++i) {
      const Slice slice = slices[i];
      slices[i] = {};
      add_to(slices[i / 2], slice);
    }
    ++doublings;
  }
};

/// The sizes of a launch. A dimension that it lacks is 0, and so is a local size that is not given.
struct Shape {
  std::array<std::uint64_t, 3> global, local;
  bool operator==(const Shape&) const = default;
};

/// What can be seen to be avoidable, call by call.
enum class Inefficiency {
  rebuilding,
  remaking,
  reuploading,
  waiting,
  tiny_transfers,
  few_items,
  awkward_groups
};

struct Waste {
  std::int64_t count, ns, bytes;
  std::int64_t page_faults;  ///< That new buffers caused, wherever they were first used.
  Shape shape;               ///< Of the latest such launch.

  void add(std::int64_t more_ns, std::int64_t more_bytes = 0) {
    ++count;
    ns += more_ns;
    bytes += more_bytes;
  }
};

/// The calls from one place in the program, or else the commands of one kernel or kind of transfer
/// that they gave one device. Its JSON has `call`, `frames`, `activity`, `name`, `device` and
/// `compute_units`.
struct Place {
  static constexpr auto type = RecordHead::place;

  std::int64_t number;  ///< The places of a process count from 0.
  std::int64_t calls, host_ns;
  std::int64_t open_calls, open_since;  ///< Those that have not returned.
  std::int64_t commands, bytes;
  std::int64_t timed, timed_bytes, device_ns;
  std::int64_t dummies, failed;  ///< Commands that had no true timestamps, or ended in an error.
  std::array<Waste, 7> wastes;

  Waste& waste(Inefficiency kind) { return wastes[static_cast<int>(kind)]; }
  const Waste& waste(Inefficiency kind) const { return wastes[static_cast<int>(kind)]; }
};

/// One kernel on one device. Its JSON has `name` and `device`.
struct Kernel {
  static constexpr auto type = RecordHead::kernel;
  static constexpr int steps_to_double = 64;

  std::int64_t longest_ns;
  Shape shape;  ///< These three are those of the longest launch.
  std::uint64_t private_bytes, local_bytes;
  bool shapes_vary;
  /// How many launches took each time, in steps of 1%. That gives a median in fixed memory.
  std::array<std::uint32_t, 40 * steps_to_double> launches_by_time;

  void describe(const Shape& sizes, std::uint64_t in_private, std::uint64_t in_local) {
    shape = sizes;
    private_bytes = in_private;
    local_bytes = in_local;
  }
  void count(std::int64_t ns) {
    const auto step = std::lround(std::log2(std::max<std::int64_t>(ns, 1)) * steps_to_double);
    ++launches_by_time[std::min<std::size_t>(step, launches_by_time.size() - 1)];
  }
  static double ns_of(std::size_t step) {
    return std::exp2(1.0 * static_cast<int>(step) / steps_to_double);
  }
};

/// A program that was built. The launcher looks for repeats, which may be in other processes.
struct Built {
  static constexpr auto type = RecordHead::build;

  std::uint64_t checksum;  ///< Of its source, options and devices.
  std::int64_t place, ns;
};

/// A call or a command, for a timeline.
struct Interval {
  static constexpr auto type = RecordHead::interval;

  std::int64_t place;
  std::int64_t lane;   ///< The number of the call's thread, or of the command's queue.
  std::int64_t cause;  ///< For a command, the number of its call's Interval. For a call, -1.
  std::int64_t start, end;
};

/// Under --calls, the call that a thread is in, or empty text.
struct OpenCall {
  static constexpr auto type = RecordHead::open_call;

  std::array<char, 1024> text;
};

}  // namespace cltour::trace
