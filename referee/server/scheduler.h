#ifndef REFEREE_SERVER_SCHEDULER_H_
#define REFEREE_SERVER_SCHEDULER_H_

#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "referee/server/hosted_run.h"
#include "referee/server/loans.h"

namespace unoref {

// Shares the running tournaments' matches out among workers. They take turns,
// and the ladder's come last. It may be used from any threads at once.
class Scheduler {
 public:
  Scheduler(Database& database, const Loans& loans, int stored_mebibytes)
      : database_(database),
        loans_(loans),
        stored_mebibytes_(stored_mebibytes) {}

  // Loads each running tournament that is not here.
  absl::Status Refresh();

  int size() const;

  // Of a tournament in any state.
  absl::StatusOr<storage::Snapshot> Snapshot(const std::string& id);
  // Those of a running one, at little cost.
  absl::StatusOr<std::vector<std::string>> Notices(const std::string& id) const;
  absl::Status Cancel(const api::Tournament& running);

  // Only the server's own worker can reach addresses and lent agents.
  work::LeaseMatchesResponse Lease(const work::LeaseMatchesRequest& request,
                                   bool own_worker);
  // Without `results`, the matches are verified.
  absl::StatusOr<work::ReportMatchesResponse> Report(
      const work::ReportMatchesRequest& request,
      const std::vector<MatchResult>* results);

 private:
  // Null if it is not running, or not loaded yet. An error if it cannot be.
  absl::StatusOr<std::shared_ptr<HostedRun>> Find(const std::string& id) const;
  std::optional<work::Lease> TryLease(const work::LeaseMatchesRequest& request,
                                      bool own_worker);
  void Wake();

  Database& database_;
  const Loans& loans_;
  const int stored_mebibytes_;
  const SteadyClock clock_;

  std::mutex refreshing_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  int64_t changes_ = 0;
  std::map<std::string, absl::Status> damaged_;
  // The least lately served first.
  std::list<std::shared_ptr<HostedRun>> runs_;
};

// Whether only the server's own worker can reach it.
bool IsNearby(const stored::Agent& agent);

}  // namespace unoref

#endif  // REFEREE_SERVER_SCHEDULER_H_
