#include "referee/platform/threads/watchdog.h"

#include <chrono>

namespace unoref {

using std::chrono::steady_clock;

Watchdog::Watch::Watch(Watchdog& watchdog, std::function<void()> interrupt)
    : watchdog_(watchdog), interrupt_(std::move(interrupt)) {
  const MutexLock lock(watchdog.mutex_);
  watchdog.watches_.insert(this);
}

Watchdog::Watch::~Watch() {
  const MutexLock lock(watchdog_.mutex_);
  watchdog_.watches_.erase(this);
}

void Watchdog::Watch::Expect(std::chrono::milliseconds within) {
  deadline_ = steady_clock::now() + within;
}

void Watchdog::Watch::ExpectNothing() { deadline_ = Time::max(); }

Watchdog::~Watchdog() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  stop_.notify_all();
  thread_.join();
}

void Watchdog::Run() {
  const MutexLock lock(mutex_);
  while (!stopping_) {
    const auto now = steady_clock::now();
    for (Watch* watch : watches_) {
      if (now > watch->deadline_.load() && !watch->interrupted_.exchange(true))
        watch->interrupt_();
    }
    stop_.wait_for(mutex_, std::chrono::milliseconds(100));
  }
}

}  // namespace unoref
