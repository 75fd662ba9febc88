// The numbers that stand for the C interface's objects. A wrong or stale one is
// an error, as a pointer could not be.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>
#include <variant>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "referee/platform/status.h"
#include "referee/platform/threads/mutex.h"

namespace unoref::engine {

// What is found lives on while it is in use, even if it is freed meanwhile.
template <typename... Kinds>
class Handles {
 public:
  static constexpr size_t kMostOpen = size_t{1} << 22;

  template <typename Kind>
  absl::StatusOr<int64_t> Add(std::shared_ptr<Kind> object) {
    const MutexLock lock(mutex_);
    if (open_.size() == kMostOpen) {
      return BadInput(kMostOpen, " handles are open; free some");
    }
    open_.emplace(++last_, std::move(object));
    return last_;
  }

  template <typename Kind>
  absl::StatusOr<std::shared_ptr<Kind>> Find(int64_t handle, const char* noun) {
    const MutexLock lock(mutex_);
    const auto found = open_.find(handle);
    if (found == open_.end() ||
        !std::holds_alternative<std::shared_ptr<Kind>>(found->second)) {
      return BadInput(handle, " is not the handle of an open ", noun);
    }
    return std::get<std::shared_ptr<Kind>>(found->second);
  }

  absl::Status Free(int64_t handle) {
    typename Map::node_type freed;  // After the lock is released.
    const MutexLock lock(mutex_);
    freed = open_.extract(handle);
    return freed ? absl::OkStatus()
                 : BadInput(handle, " is not an open handle");
  }

 private:
  using Map =
      std::unordered_map<int64_t, std::variant<std::shared_ptr<Kinds>...>>;

  Mutex mutex_;
  int64_t last_ ABSL_GUARDED_BY(mutex_) = 0;
  Map open_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref::engine
