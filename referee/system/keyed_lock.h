#ifndef REFEREE_SYSTEM_KEYED_LOCK_H_
#define REFEREE_SYSTEM_KEYED_LOCK_H_

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

#include "absl/cleanup/cleanup.h"

namespace unoref {

// A lock for each key, of which only so many are held at once.
class KeyedLock {
 public:
  explicit KeyedLock(size_t most) : most_(most) {}

  // The lock is held as long as the result lasts.
  [[nodiscard]] auto Await(const std::string& key) {
    std::unique_lock lock(mutex_);
    ended_.wait(lock,
                [&] { return taken_.size() < most_ && !taken_.contains(key); });
    taken_.insert(key);
    return absl::Cleanup([this, key] {
      const std::scoped_lock ending(mutex_);
      taken_.erase(key);
      ended_.notify_all();
    });
  }

 private:
  const size_t most_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::set<std::string> taken_;
};

}  // namespace unoref

#endif  // REFEREE_SYSTEM_KEYED_LOCK_H_
