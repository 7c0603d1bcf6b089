// Letting the program have each signal once, whether that was sent to us or to our process group.
#pragma once

#include <sys/types.h>

#include <csignal>

namespace cltour::intercept {

/// We outlive Ctrl-C and its like, to report. One that was sent to us alone must be passed on, and
/// one that was sent to the group must not be, but nothing in a signal says which it is. So an idle
/// process, the witness, stays in the group: what it got too, the program got.
class SignalRelay {
 public:
  /// For the main thread. It starts the witness, and blocks the signals for good. They are taken
  /// only by the functions below.
  SignalRelay();

  /// For the program, between fork and exec: it ignores and blocks what we did at first.
  void prepare_program() const;
  /// Passes signals on until the program ends, then ends the witness. Returns the wait status.
  int wait_for(pid_t program);
  /// Whether a signal has come that would have ended us.
  bool was_told_to_stop();

 private:
  bool asks_to_stop(int signal) const;
  void start_witness();
  bool witness_got(int signal) const;
  bool went_to_group(int signal) const;

  sigset_t first_mask_{}, ignored_{};
  pid_t witness_ = 0;
  int socket_ = -1;
  bool was_told_to_stop_ = false;
};

}  // namespace cltour::intercept
