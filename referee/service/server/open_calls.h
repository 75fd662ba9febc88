#pragma once

#include <map>
#include <memory>
#include <string>

#include "referee/platform/threads/watchdog.h"
#include "referee/service/server/users.h"
namespace unoref {

// Each call in progress takes a thread.
inline constexpr int kMaxCalls = 1024;

// Counts the calls that may last, so that neither one user nor all of them
// together can take every thread, and ends those whose callers fall silent. It
// may be used from any threads at once.
class OpenCalls {
 public:
  // The call is counted as long as this lasts.
  class Ticket {
   public:
    Ticket(OpenCalls& calls, std::string key, std::function<void()> cancel)
        : calls_(calls),
          key_(std::move(key)),
          watch_(calls.watchdog_, std::move(cancel)) {}
    ~Ticket();

    // Does a read or a write, and cancels the call if the caller does not do
    // its part in time.
    bool Within(std::chrono::seconds patience,
                absl::FunctionRef<bool()> exchange);
    // DeadlineExceeded if that has happened.
    absl::Status status() const;

   private:
    OpenCalls& calls_;
    const std::string key_;
    Watchdog::Watch watch_;
  };

  // A user may have `most` of this kind at once. The administrator has more,
  // and so have those with no token, all together.
  absl::StatusOr<std::unique_ptr<Ticket>> Open(
      const Caller& caller, const char* kind, int most,
      std::function<void()> cancel = [] {});

 private:
  Watchdog watchdog_;
  Mutex mutex_;
  std::map<std::string, int> counts_ ABSL_GUARDED_BY(mutex_);
  int total_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace unoref
