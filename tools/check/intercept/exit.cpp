// Noting that the process ends by its own choice, and is not cut short by a signal.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "checker.hpp"

using namespace cltour::check;

namespace {

// It takes no lock, as a signal handler may get here. A child of vfork() has its parent's memory.
void note_stage(Stage stage) {
  auto* checker = static_cast<Checker*>(process_if_made.load());
  if (checker && checker->process_id == getpid()) checker->journal.header().stage = stage;
}

__attribute__((destructor)) void note_exit() {
  note_stage(Stage::exited);
}

decltype(&_exit) next_exit = nullptr;

// A driver that still works may crash while static objects end. Thread-local ones end before them.
__attribute__((constructor)) void prepare_for_exit() {
  struct ThreadEnd {
    ~ThreadEnd() {
      if (gettid() != getpid()) return;
      note_stage(Stage::exiting);
      if (process_if_made && is_the_programs_turn()) collect_logs();
    }
  };
  thread_local const ThreadEnd thread_end;
  std::at_quick_exit(note_exit);
  next_exit = reinterpret_cast<decltype(&_exit)>(dlsym(RTLD_NEXT, "_exit"));
}

}  // namespace

extern "C" void _exit(int status) {
  if (!next_exit) prepare_for_exit();  // Another library's constructor has given up.
  note_exit();
  next_exit(status);
  __builtin_unreachable();
}

extern "C" void _Exit(int status) noexcept {
  _exit(status);
}
