#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>

#include "referee/platform/threads/mutex.h"
namespace unoref {

// Wakes the threads that wait for something to happen. Read `count` before
// looking for it, and no news is missed.
class Signal {
 public:
  void Notify() {
    const MutexLock lock(mutex_);
    ++count_;
    changed_.notify_all();
  }

  int64_t count() const {
    const MutexLock lock(mutex_);
    return count_;
  }

  // Returns once the count has passed `seen`, or after `longest`.
  void Await(int64_t seen, std::chrono::nanoseconds longest) {
    const MutexLock lock(mutex_);
    changed_.wait_for(
        mutex_, longest,
        [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return count_ != seen; });
  }

 private:
  mutable Mutex mutex_;
  std::condition_variable_any changed_;
  int64_t count_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace unoref
