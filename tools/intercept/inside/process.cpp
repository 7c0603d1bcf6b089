#include "process.hpp"

#include <pthread.h>

namespace cltour::intercept {

Process& this_process() {
  if (!process_if_made) {
    static std::mutex starting;
    const std::scoped_lock only_one(starting);
    [[maybe_unused]] static const int hooked =
        pthread_atfork(nullptr, nullptr, [] { process_if_made = nullptr; });
    if (!process_if_made) process_if_made = make_process();
  }
  return *process_if_made;
}

std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (std::unique_lock lock(mutex, std::try_to_lock); lock) return lock;
  }
  return std::unique_lock(mutex);
}

}  // namespace cltour::intercept
