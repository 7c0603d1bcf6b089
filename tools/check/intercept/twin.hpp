// A twin is the checked copy of a program. It is launched in place of the program's own kernels,
// which stay as they are, so that no query can tell.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "journal_format.hpp"
#include "rewriting.hpp"

namespace cltour::check {

/// Where a twin's kernel reports. After each launch the driver copies it into the journal, so that
/// nothing is lost if the program crashes later.
struct Log {
  cl_mem buffer = nullptr;
  LogPage* page = nullptr;
  cl_command_queue queue = nullptr;  ///< Of its latest launch.
  cl_event copied = nullptr;         ///< Likewise.
};

class Twin {
 public:
  Twin(cl_context owner, cl_device_id target, Rewriting made)
      : context(owner), device(target), rewriting(std::move(made)) {}
  Twin(const Twin&) = delete;
  Twin& operator=(const Twin&) = delete;
  ~Twin();

  cl_context context;
  cl_device_id device;
  const Rewriting rewriting;
  const bool is_simulated = TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME).starts_with("Oclgrind");
  /// Hold it for all that follows, until the launch has been enqueued.
  std::recursive_mutex mutex;

  struct Kernel {
    std::map<cl_program, cl_kernel> handles;
    std::deque<Log> logs;  ///< The one that was used longest ago comes first.
    std::uint32_t launches = 0;
    std::map<std::vector<std::size_t>, std::uint64_t> launches_by_shape;
  };
  Kernel& kernel(const std::string& name) { return kernels_[name]; }

  /// Builds the program when it is first needed. Null if the driver refuses it.
  cl_kernel handle(const std::string& name, bool finds_races, bool has_large_groups);
  std::string build_error;  ///< Then the first error of its log, after a colon.
  /// A log that the launch can use without waiting for another. Null if there are too many.
  Log* free_log(const std::string& name, cl_command_queue queue, bool in_order);

 private:
  std::map<std::pair<bool, std::string>, cl_program> programs_;  ///< By finds_races and options.
  std::map<std::string, Kernel> kernels_;
};

/// The twins of one build, by device.
using Twins = std::map<cl_device_id, std::shared_ptr<Twin>>;

/// Its end calls the driver. If that comes under the checker's lock, it waits for destroy_twins().
std::shared_ptr<Twin> make_twin(cl_context context, cl_device_id device, Rewriting rewriting);
void destroy_twins();

inline bool has_ended(cl_event event) {
  return INFO(clGetEventInfo, cl_int, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

}  // namespace cltour::check
