// A mutex whose use Clang checks. Mark what it guards with ABSL_GUARDED_BY, and
// wait on it with a std::condition_variable_any.
//
// It is not absl::Mutex, since ThreadSanitizer cannot see into the Abseil that
// a system has built.
#pragma once

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace unoref {

class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mutex_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : lock_(mutex) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { lock_.lock(); }
  void Unlock() ABSL_UNLOCK_FUNCTION() { lock_.unlock(); }

 private:
  std::unique_lock<Mutex> lock_;
};

}  // namespace unoref
