// When a server dies, a call that waits for it may never return. OpenCL has no time limits, and no
// way to cancel a call. So a thread that makes no OpenCL call keeps watch.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

class Watchdog {
 public:
  /// After so many seconds with no progress, `give_up` gets a message, and must end the process.
  Watchdog(std::size_t seconds, const std::function<void(const std::string&)>& give_up) {
    // It counts ticks, so that a program that was suspended for a while is not taken for stuck.
    thread_ = std::jthread([this, seconds, give_up](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        const std::scoped_lock lock(mutex_);
        if (++quiet_ticks_ <= 20 * seconds) continue;
        give_up(awaited_.back() + " has not answered for " + std::to_string(seconds) + " s");
      }
    });
  }

  /// Makes the call, from any thread. If that never returns, the message names `whom`.
  void wait_for(const std::string& whom, const std::function<void()>& call) {
    std::unique_lock lock(mutex_);
    awaited_.push_back(whom);
    quiet_ticks_ = 0;
    lock.unlock();
    call();
    lock.lock();
    std::erase(awaited_, whom);
    quiet_ticks_ = 0;
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> awaited_ = {"the driver"};
  std::size_t quiet_ticks_ = 0;
  std::jthread thread_;
};
