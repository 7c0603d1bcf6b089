#include "support/os/temporary.hpp"

#include <semaphore.h>

#include <array>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

constexpr std::array endings = {SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, endings.size()> earlier_actions;
std::mutex mutex;
std::multiset<fs::path> paths;
sem_t signalled;
volatile std::sig_atomic_t ending = 0;

// A signal handler may do next to nothing, so it wakes this thread.
void clean_up_and_end() {
  while (sem_wait(&signalled) != 0) continue;
  mutex.lock();  // For good, so that nothing new is made.
  for (const fs::path& path : paths) {
    std::error_code ignored;
    const fs::path hidden = path.string() + ".gone";  // A child may still be writing there.
    fs::rename(path, hidden, ignored);
    fs::remove_all(hidden, ignored);
  }
  std::signal(ending, SIG_DFL);
  std::raise(ending);
}

void on_signal(int signal) {
  ending = signal;
  sem_post(&signalled);
}

fs::path make_folder() {
  const char* folder = std::getenv("TMPDIR");
  std::string name = std::string(folder && *folder ? folder : "/tmp") + "/cltour-XXXXXX";
  if (mkdtemp(name.data())) return fs::absolute(name);
  throw Error(Failure::system, "cannot write " + name + ": " + std::strerror(errno));
}

}  // namespace

Temporary::Temporary(fs::path path) : path_(std::move(path)) {
  static std::once_flag once;
  std::call_once(once, [] {
    sem_init(&signalled, 0, 0);
    std::thread(clean_up_and_end).detach();
  });
  const std::scoped_lock lock(mutex);
  for (std::size_t i = 0; i < endings.size() && paths.empty(); ++i) {
    sigaction(endings[i], nullptr, &earlier_actions[i]);
    if (earlier_actions[i].sa_handler != SIG_IGN) std::signal(endings[i], on_signal);
  }
  paths.insert(path_);
}

Temporary::~Temporary() {
  if (ending != 0)
    std::this_thread::sleep_for(std::chrono::seconds(10));  // The other thread ends us.
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  paths.erase(paths.find(path_));
  for (std::size_t i = 0; i < endings.size() && paths.empty(); ++i)
    sigaction(endings[i], &earlier_actions[i], nullptr);
}

TemporaryFolder::TemporaryFolder() : Temporary(make_folder()) {}

}  // namespace cltour
