#include "signal_relay.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <span>
#include <thread>

#include "support/os/process.hpp"
#include "support/support.hpp"

namespace cltour::intercept {
namespace {

constexpr std::array stop_signals = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
constexpr std::array awaited_signals = {SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                        SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD};

sigset_t set_of(std::span<const int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// Returns whether it was pending.
bool take_pending(int signal) {
  const sigset_t set = set_of({&signal, 1});
  const timespec no_wait{};
  bool was_pending = false;
  while (sigtimedwait(&set, nullptr, &no_wait) == signal) was_pending = true;
  return was_pending;
}

// Only the main thread blocks the signals. This runs if the system gives one to another thread.
void hand_to_main_thread(int signal) {
  tgkill(getpid(), getpid(), signal);
}

void answer_as_witness(int socket) {
  // Whoever signals the tool by its name, as killall does, must not find us too.
  prctl(PR_SET_NAME, "signal-witness");
  std::memset(program_invocation_name, ' ', std::strlen(program_invocation_name));
  for (int signal = 0; read(socket, &signal, sizeof signal) > 0;) {
    const bool got_it = take_pending(signal);
    send(socket, &got_it, sizeof got_it, MSG_NOSIGNAL);
  }
}

}  // namespace

SignalRelay::SignalRelay() {
  const sigset_t awaited = set_of(awaited_signals);
  pthread_sigmask(SIG_BLOCK, &awaited, &first_mask_);
  for (const int signal : awaited_signals) {
    if (std::signal(signal, hand_to_main_thread) == SIG_IGN) sigaddset(&ignored_, signal);
  }
  start_witness();
}

void SignalRelay::prepare_program() const {
  for (const int signal : awaited_signals) {
    witness_got(signal);  // It forgets what came before the program, so that we pass that on.
    std::signal(signal, sigismember(&ignored_, signal) ? SIG_IGN : SIG_DFL);
  }
  pthread_sigmask(SIG_SETMASK, &first_mask_, nullptr);
}

// One that we were told to ignore, as by nohup, is for the program alone, which may have a handler.
bool SignalRelay::asks_to_stop(int signal) const {
  return !sigismember(&ignored_, signal) && std::ranges::count(stop_signals, signal) > 0;
}

void SignalRelay::start_witness() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw errno_error("cannot make a socket");
  witness_ = start_child([&] {
    close(ends[0]);
    answer_as_witness(ends[1]);
    return 0;
  });
  close(ends[1]);
  socket_ = ends[0];
}

// Since it was last asked.
bool SignalRelay::witness_got(int signal) const {
  bool answer = false;
  return send(socket_, &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
         read(socket_, &answer, sizeof answer) > 0 && answer;
}

// Equal signals merge while they are pending. Each that the witness had takes ours with it, or else
// a quick second one would seem to be for us alone.
bool SignalRelay::went_to_group(int signal) const {
  if (!witness_got(signal)) {
    // The timeout command signals its child first, and the group a moment later.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (!witness_got(signal)) return false;
  }
  take_pending(signal);
  while (witness_got(signal)) take_pending(signal);
  return true;
}

int SignalRelay::wait_for(pid_t program) {
  const sigset_t awaited = set_of(awaited_signals);
  int status = 0;
  for (pid_t ended = 0; ended != program && ended >= 0;) {
    ended = waitpid(-1, &status, WNOHANG);
    const int signal = ended == 0 ? sigwaitinfo(&awaited, nullptr) : SIGCHLD;
    if (signal < 0 || signal == SIGCHLD) continue;
    was_told_to_stop_ |= asks_to_stop(signal);
    // A program that has left the group did not get it that way.
    if (!went_to_group(signal) || getpgid(program) != getpgrp()) kill(program, signal);
  }
  close(socket_);
  wait_for_child(witness_);
  return status;
}

bool SignalRelay::was_told_to_stop() {
  for (const int signal : stop_signals)
    was_told_to_stop_ |= take_pending(signal) && asks_to_stop(signal);
  return was_told_to_stop_;
}

}  // namespace cltour::intercept
