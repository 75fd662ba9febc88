// A tournament that a server is running. The database has its log, and this has
// the rest: the results so far, and who holds the matches that are left.
//
// After any failure to store, it is over, with its leases, and the scheduler
// loads a new one. So a failure and a crash are recovered from in the same way.
#ifndef REFEREE_SERVER_CONTEST_H_
#define REFEREE_SERVER_CONTEST_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "referee/match/clock.h"
#include "referee/server/stored_log.h"

namespace unoref {

inline constexpr Duration kLeaseTime = std::chrono::seconds(10);

inline absl::Status LeaseEnded() {
  return absl::AbortedError("the lease has ended");
}

// May be used from any threads at once.
class Contest {
 public:
  // Plays the stored matches again.
  static absl::StatusOr<std::shared_ptr<Contest>> Load(
      Database& database, const Clock& clock, const api::Tournament& about);

  const std::string& id() const { return id_; }
  const Plan& plan() const { return *state_.plan; }
  bool ladder() const { return ladder_; }
  bool over() const { return over_; }

  // About that many matches, if any are free. The lease's id begins with the
  // tournament's and a slash.
  std::optional<api::Lease> Lease(int matches);
  // `results` must follow from the report's frames.
  absl::Status Report(const api::ReportMatchesRequest& report,
                      std::vector<MatchResult> results);
  absl::Status Cancel();
  // If its log has grown past a user's whole allowance.
  absl::Status CancelIfOver(int mebibytes);

  storage::Ending Summary();
  std::vector<std::string> notices() const;

 private:
  struct Held {
    int next;
    int last;
    Duration renewed;
  };

  Contest(Database& database, const Clock& clock, const api::Tournament& about,
          std::string run_file, RunState state);

  absl::Status ReadChunks();
  absl::Status CheckFixtures(absl::Span<const MatchResult> results,
                             int first) const;
  absl::Status Store(const api::ReportMatchesRequest& report,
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
  std::optional<storage::Ending> summary_;
  Duration summary_due_{0};
};

}  // namespace unoref

#endif  // REFEREE_SERVER_CONTEST_H_
