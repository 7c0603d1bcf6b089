// The hook set for all the clEnqueue calls. It describes the command before the runtime sees it,
// and gives it to the model if the runtime takes it.
#pragma once

#include "failures.hpp"
#include "recorder.hpp"

namespace cltour::check {

class Commands {
 public:
  void before(const std::derived_from<Enqueue> auto& call) {
    prepare(call, [&](Recorder& recorder) { recorder.describe(call); });
  }
  void after(const std::derived_from<Enqueue> auto& call) {
    if (call.status != CL_SUCCESS)
      report_failure(call, [&] { return why_refused(call, [&] { return why_failed(call); }); });
    conclude(call,
             [&](Checker& checker, const EventPtr& event) { accepted(call, checker, event); });
  }

 private:
  void prepare(const Enqueue& call, const std::function<void(Recorder&)>& describe);
  Cause why_refused(const Enqueue& call, const std::function<Cause()>& diagnose) const;
  /// `on_accepted` runs under the lock.
  void conclude(const Enqueue& call,
                const std::function<void(Checker&, const EventPtr&)>& on_accepted);

  void accepted(const Enqueue& /*call*/, Checker& /*checker*/, const EventPtr& /*event*/) {}
  void accepted(const Map& call, Checker& checker, const EventPtr& event);
  void accepted(const EnqueueUnmapMemObject& call, Checker& checker, const EventPtr& event);

  Command command_;  ///< It has no queue if the model does not know the call's.
  std::optional<Access> mapped_;
  std::vector<ReportId> provisional_reports_;  ///< They stand if the call never returns.
  Frontier awaited_;
};

}  // namespace cltour::check
