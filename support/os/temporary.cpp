#include "support/os/temporary.hpp"

#include <semaphore.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <thread>

#include "support/os/system.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, stop_signals.size()> earlier_actions;
std::mutex paths_mutex;
std::multiset<fs::path> paths;
sem_t signalled;
volatile std::sig_atomic_t caught_signal = 0;

// A signal handler may do next to nothing, so it wakes this thread.
void clean_up_and_end() {
  while (sem_wait(&signalled) != 0) continue;
  paths_mutex.lock();  // For good, so that nothing new is made.
  for (const fs::path& path : paths) {
    std::error_code ignored;
    const fs::path hidden = path.string() + ".gone";  // A child may still be writing there.
    fs::rename(path, hidden, ignored);
    fs::remove_all(hidden, ignored);
  }
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

void on_signal(int signal) {
  caught_signal = signal;
  sem_post(&signalled);
}

fs::path make_folder() {
  const char* folder = std::getenv("TMPDIR");
  std::string name = std::string(folder && *folder ? folder : "/tmp") + "/cltour-XXXXXX";
  if (mkdtemp(name.data())) return fs::absolute(name);
  throw errno_error("cannot write " + name);
}

}  // namespace

Temporary::Temporary(fs::path path) : path_(std::move(path)) {
  static std::once_flag once;
  std::call_once(once, [] {
    sem_init(&signalled, 0, 0);
    std::thread(clean_up_and_end).detach();
  });
  const std::scoped_lock lock(paths_mutex);
  for (std::size_t i = 0; i < stop_signals.size() && paths.empty(); ++i) {
    sigaction(stop_signals[i], nullptr, &earlier_actions[i]);
    if (earlier_actions[i].sa_handler != SIG_IGN) std::signal(stop_signals[i], on_signal);
  }
  paths.insert(path_);
}

Temporary::~Temporary() {
  if (caught_signal != 0)
    std::this_thread::sleep_for(std::chrono::seconds(10));  // The other thread ends us.
  const std::scoped_lock lock(paths_mutex);
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  paths.erase(paths.find(path_));
  for (std::size_t i = 0; i < stop_signals.size() && paths.empty(); ++i)
    sigaction(stop_signals[i], &earlier_actions[i], nullptr);
}

TemporaryFolder::TemporaryFolder() : Temporary(make_folder()) {}

}  // namespace cltour
