#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "referee/service/jobs/job_board.h"
#include "referee/service/shares/scheduler.h"
#include "storage/jobs.h"
namespace unoref {

// Leases jobs to workers, in the Scheduler's order. It may be used from any
// threads at once.
class Dispatcher {
 public:
  struct Place {
    int queue_place = 0;
    std::string waiting = {};
  };

  explicit Dispatcher(JobBoard& board) : board_(board) {}

  // Only the server's own worker can reach addresses and lent agents. With no
  // work, it waits up to `patience`.
  absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request, bool own_worker,
      std::chrono::milliseconds patience = std::chrono::seconds(1));

  // Reads the tasks, and works out their places. Call it a few times a second.
  absl::StatusOr<std::vector<storage::Task>> Survey();

  // As of the last survey. It is for a Tournament or a Submission.
  template <typename Message>
  void ShowPlace(const std::string& key, Message& message) const {
    const MutexLock lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return;
    message.set_queue_place(found->second.queue_place);
    message.set_waiting(found->second.waiting);
  }

 private:
  absl::Status NoteRuntimes(const work::LeaseMatchesRequest& request,
                            bool own_worker);
  absl::StatusOr<std::optional<work::Lease>> TryLease(
      const work::LeaseMatchesRequest& request, bool own_worker);
  absl::StatusOr<Scheduler::Task> Assess(
      Transaction& t, const storage::Task& task,
      const work::LeaseMatchesRequest& request, bool own_worker);
  absl::StatusOr<std::optional<work::Lease>> Claim(
      Transaction& t, const storage::Task& task,
      const work::LeaseMatchesRequest& request, int mebibytes);

  JobBoard& board_;
  mutable Mutex mutex_;
  std::map<std::string, Place> places_ ABSL_GUARDED_BY(mutex_);
  // When each was last stored.
  std::map<std::string, std::chrono::steady_clock::time_point> runtimes_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
