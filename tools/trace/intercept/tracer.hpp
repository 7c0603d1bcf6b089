// All that is known about one process.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "journal_format.hpp"
#include "tools/intercept/inside/hook_sets.hpp"
#include "tools/intercept/inside/journal_file.hpp"
#include "tools/intercept/inside/transfer.hpp"

namespace cltour::trace {

using namespace intercept;

/// What the launcher has put into an environment variable.
std::int64_t number_in(const char* variable);
std::int64_t now_ns();

struct Device {
  std::string name;
  cl_uint compute_units = 1;
  bool is_cpu = false;
  std::optional<std::int64_t> clock_offset;  ///< The host's clock less the device's.
  std::int64_t last_end = 0;
};

struct Queue {
  std::int64_t number = 0;
  Device* device = nullptr;
  bool in_order = true;
  std::int64_t last_end = 0;
};

/// What the runtime says about a cl_kernel on the device of its latest launch.
struct KernelFacts {
  const Device* device = nullptr;
  std::string_view name;
  Kernel* record = nullptr;
  cl_ulong private_bytes = 0, local_bytes = 0;
  size_t preferred_multiple = 1, largest_group = 1;
};

/// On the device's clock, or all 0 if it will not say.
struct Stamps {
  cl_ulong queued, submitted, started, ended;
};

/// A command whose times are not known yet. We hold a reference to its event.
struct Command {
  cl_event event = nullptr;
  Queue* queue = nullptr;
  Place* place = nullptr;
  std::int64_t call_start = 0, call_end = 0, call_interval = 0;
  std::int64_t bytes = 0;
  bool is_repeat = false;  ///< It uploads what the device has already.
  KernelFacts kernel;      ///< These three are for a launch.
  Shape shape{};
  bool is_first = false;  ///< Of its kernel with this local size.
  cl_int status = CL_QUEUED;
  Stamps stamps{};
};

struct Backlog {
  std::list<Command> commands;
  std::size_t size_at_last_sweep = 0;
};

using Backlogs = std::map<cl_command_queue, Backlog>;

/// What shows that a memory object is made again, or filled again.
struct MemoryHistory {
  int size_class = 0;          ///< The number of bits in its size.
  Place* remade_at = nullptr;  ///< Set if one of about its size had been released before.
  std::int64_t pages = 0, faults_before = 0;  ///< These are set for a large one that was remade.
  std::optional<std::uint64_t> holds;  ///< The key of its latest upload, or 0. None if it is new.
};

struct Upload {
  std::uint64_t repeats = 0, checksum = 0;
  bool is_unchanged = false;
};

class Tracer : public Process {
 public:
  Tracer();

  /// Adds a record to the journal. Its struct starts as zeros.
  template <typename Record>
  Record& add(std::string_view about = {}) {
    return *static_cast<Record*>(add(Record::type, sizeof(Record), about));
  }
  Place& place(const Site* site, Activity activity, std::string_view name = {},
               const Device* device = nullptr);
  Kernel& kernel(std::string_view name, const Device& device);
  /// Keeps it if a timeline is wanted and has room. Returns its number.
  std::int64_t keep(const Interval& interval);

  Busy* busy = nullptr;
  std::map<cl_device_id, Device> devices;
  std::unordered_map<cl_command_queue, Queue> queues;
  std::int64_t queues_made = 0;
  Backlogs backlogs;
  cl_command_queue last_swept = nullptr;
  std::list<Command> spare_commands;  ///< To spare each command a malloc.
  std::mutex sweeping;
  std::atomic<std::int64_t> last_sweep = 0;
  std::atomic<std::int64_t> asked_in_vain = 0;  ///< By thorough sweeps, and not yet made up for.
  std::unordered_map<cl_kernel, KernelFacts> kernel_facts;
  std::set<std::pair<const Kernel*, std::array<std::uint64_t, 3>>> local_sizes_used;
  /// By the pointer that the map returned.
  std::unordered_multimap<const void*, std::int64_t> mapped_bytes;
  struct {
    std::int64_t launches = 0, timed_launches = 0, transfers = 0, bytes = 0, device_ns = 0;
  } since_wait;

  // These are for spotting what is done again.
  std::unordered_map<cl_mem, MemoryHistory> memory;
  std::array<std::size_t, 65> released_by_size{};
  std::unordered_map<std::uint64_t, Upload> uploads;
  std::unordered_map<cl_program, std::uint64_t> program_checksums;

 private:
  void* add(RecordHead::Type type, std::size_t size, std::string_view about);

  JournalFile file_{journal_folder_variable};
  char *free_ = nullptr, *chunk_end_ = nullptr;
  std::map<std::tuple<const Site*, Activity, const char*, const Device*>, Place*> places_;
  std::map<std::pair<std::string_view, const Device*>, Kernel*> kernels_;
  std::int64_t intervals_ = 0, most_intervals_ = 0;
};

auto with_tracer(const auto& action) {
  return with_process<Tracer>(action);
}

/// For the members that guard themselves.
inline Tracer& unlocked_tracer() {
  return static_cast<Tracer&>(this_process());
}

struct TimedCall {
  const Site* site = nullptr;
  Place* place = nullptr;
  std::int64_t start = 0, end = 0;
  std::int64_t interval = 0;

  std::int64_t ns() const { return end - start; }
};
/// Passes the call on, and counts its time.
TimedCall time_call(const Call& call, const PassOn& pass_on, Activity activity);

// profiling.cpp
Queue& queue_of(cl_command_queue handle);
/// Null for a user event.
cl_command_queue queue_behind(cl_event event);

// timestamps.cpp
enum class Sweep { quick, thorough };
/// Takes the times of the commands that have finished, and lets their events go. It never waits
/// for a command. A quick sweep looks at a few queues in turn, and at `queue` for certain. A
/// thorough one looks at all, or at `queue` alone if that is given.
void collect_finished(Sweep sweep, cl_command_queue queue = nullptr);
/// A quick sweep, unless that was done a moment ago.
void collect_if_due(cl_command_queue queue, std::int64_t now);
/// Before a reference count is read, since each event that we hold keeps other objects alive.
void collect_before_counting(cl_command_queue queue = nullptr);
/// In an event's callback, the status that it is called for. The runtime may hold locks there.
inline thread_local std::optional<cl_int> callback_status;

// shapes.cpp
/// Estimates how much of the device a launch left unused, and counts that share of its time.
void judge_shape(const Command& launch, std::int64_t ns);

// repeats.cpp
/// Follows what each memory object holds. Returns whether the transfer only uploads it again.
/// `source` is the bytes at its `from`.
bool is_repeated_upload(const Transfer& transfer, Region source);

}  // namespace cltour::trace
