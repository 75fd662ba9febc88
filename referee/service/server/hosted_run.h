// A tournament that a server is running. The database has its log, and this has
// the rest: the results so far, and who holds the matches that are left.
//
// After any failure to store, it is over, with its leases, and the scheduler
// loads a new one. So a failure and a crash are recovered from in the same way.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>

#include "referee/platform/threads/mutex.h"
#include "referee/play/match/clock.h"
#include "referee/play/tournament/match_queue.h"
#include "referee/service/protocol/lease_server.h"
#include "referee/service/server/stored_log.h"
#include "replay/results/results.h"

namespace unoref {

inline absl::Status LeaseEnded() {
  return absl::AbortedError("the lease has ended");
}

inline absl::Status BeingLoaded() {
  return absl::UnavailableError("the tournament is being loaded; try again");
}

// May be used from any threads at once.
class HostedRun {
 public:
  // Plays the stored matches again.
  static absl::StatusOr<std::shared_ptr<HostedRun>> Load(
      Database& database, const Clock& clock, const api::Tournament& about);

  // Cancels one that cannot be loaded. Its log stays, and it shows no results.
  static absl::Status Abandon(Database& database, api::Tournament about,
                              const absl::Status& damage);

  const std::string& id() const { return id_; }
  const Plan& plan() const { return plan_; }
  bool ladder() const { return ladder_; }
  bool over() const { return over_; }

  // About that many matches, if any are free. The lease's id begins with the
  // tournament's and a slash.
  std::optional<work::Lease> Lease(int matches);
  // `results` must follow from the report's frames.
  absl::Status Accept(const work::ReportMatchesRequest& report,
                      std::vector<MatchResult> results);
  absl::Status Cancel();
  // If its log has grown past a user's whole allowance.
  absl::Status CancelIfOver(int mebibytes);

  Report Results();
  std::vector<std::string> notices() const;

 private:
  struct Held {
    int next;
    int last;
    Duration renewed;
  };

  HostedRun(Database& database, const Clock& clock,
            const api::Tournament& about, std::string run_file, RunState state);

  absl::Status ReadChunks();
  absl::Status Store(const work::ReportMatchesRequest& report,
                     std::vector<MatchResult> results)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status End(api::Tournament::State state)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void CountTime(Duration since) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Database& database_;
  const Clock& clock_;
  const std::string id_;
  const bool ladder_;
  const std::string run_file_;
  const Plan& plan_;
  std::atomic<bool> over_ = false;

  mutable Mutex mutex_;
  api::Tournament about_ ABSL_GUARDED_BY(mutex_);
  RunState state_ ABSL_GUARDED_BY(mutex_);
  MatchQueue queue_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Held> leases_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::chrono::microseconds played_ ABSL_GUARDED_BY(mutex_){0};
  Duration counted_until_ ABSL_GUARDED_BY(mutex_){0};
  std::vector<std::string> notices_ ABSL_GUARDED_BY(mutex_);
  std::optional<Report> report_ ABSL_GUARDED_BY(mutex_);
  Duration report_due_ ABSL_GUARDED_BY(mutex_){0};
};

}  // namespace unoref
