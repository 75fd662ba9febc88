// A tournament that a server is running. The database has its log, and this has
// the rest: the results so far, and who holds the matches that are left.
//
// After any failure to store, it is over, with its leases, and the scheduler
// loads a new one. So a failure and a crash are recovered from in the same way.
#ifndef REFEREE_SERVER_HOSTED_RUN_H_
#define REFEREE_SERVER_HOSTED_RUN_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "referee/match/clock.h"
#include "referee/server/stored_log.h"
#include "referee/worker/foreman.h"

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
  const Plan& plan() const { return *state_.plan; }
  bool ladder() const { return ladder_; }
  bool over() const { return over_; }

  // About that many matches, if any are free. The lease's id begins with the
  // tournament's and a slash.
  std::optional<work::Lease> Lease(int matches);
  // `results` must follow from the report's frames.
  absl::Status Report(const work::ReportMatchesRequest& report,
                      std::vector<MatchResult> results);
  absl::Status Cancel();
  // If its log has grown past a user's whole allowance.
  absl::Status CancelIfOver(int mebibytes);

  storage::Snapshot Snapshot();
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
  absl::Status CheckFixtures(absl::Span<const MatchResult> results,
                             int first) const;
  absl::Status Store(const work::ReportMatchesRequest& report,
                     std::vector<MatchResult> results);
  absl::Status End(api::Tournament::State state);
  void Free(const Held& held);
  void CountTime(Duration since);

  Database& database_;
  const Clock& clock_;
  const std::string id_;
  const bool ladder_;
  const std::string run_file_;
  std::atomic<bool> over_ = false;

  mutable std::mutex mutex_;
  api::Tournament about_;
  RunState state_;
  std::map<int, int> free_;  // From the first match of a run to its last.
  std::map<std::string, Held> leases_;
  int64_t bytes_ = 0;
  std::chrono::microseconds played_{0};
  Duration counted_until_{0};
  std::vector<std::string> notices_;
  std::optional<storage::Snapshot> snapshot_;
  Duration snapshot_due_{0};
};

}  // namespace unoref

#endif  // REFEREE_SERVER_HOSTED_RUN_H_
