#pragma once

#include <condition_variable>
#include <set>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "referee/platform/threads/mutex.h"

namespace unoref {

// A lock for each key, of which only so many are held at once.
class KeyedLock {
 public:
  explicit KeyedLock(size_t most) : most_(most) {}

  // The lock is held as long as the result lasts.
  [[nodiscard]] auto Await(const std::string& key) {
    const MutexLock lock(mutex_);
    while (taken_.size() >= most_ || taken_.contains(key)) ended_.wait(mutex_);
    taken_.insert(key);
    return absl::Cleanup([this, key] {
      const MutexLock ending(mutex_);
      taken_.erase(key);
      ended_.notify_all();
    });
  }

 private:
  const size_t most_;
  Mutex mutex_;
  std::condition_variable_any ended_;
  std::set<std::string> taken_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
