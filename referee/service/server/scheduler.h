#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <memory>

#include "referee/platform/threads/mutex.h"
#include "referee/service/server/hosted_run.h"
#include "referee/service/server/lent_agents.h"

namespace unoref {

// Shares the running tournaments' matches out among workers. They take turns,
// and the ladder's come last. It may be used from any threads at once.
class Scheduler {
 public:
  Scheduler(Database& database, const LentAgents& lent_agents,
            int stored_mebibytes)
      : database_(database),
        lent_agents_(lent_agents),
        stored_mebibytes_(stored_mebibytes) {}

  // Loads each running tournament that is not here.
  absl::Status Refresh();

  int size() const;

  // Of a tournament in any state.
  absl::StatusOr<Report> Results(const std::string& id);
  // For a running one, this costs far less than Results.
  absl::StatusOr<std::vector<std::string>> Notices(const std::string& id);
  absl::Status Cancel(const api::Tournament& running);

  // Only the server's own worker can reach addresses and lent agents.
  work::LeaseMatchesResponse Lease(const work::LeaseMatchesRequest& request,
                                   bool own_worker);
  // Without `results`, the matches are verified.
  absl::StatusOr<work::ReportMatchesResponse> Accept(
      const work::ReportMatchesRequest& request,
      const std::vector<MatchResult>* results);

 private:
  // Null if it is not running, or not loaded yet. An error if it cannot be.
  absl::StatusOr<std::shared_ptr<HostedRun>> Find(const std::string& id) const;
  std::optional<work::Lease> TryLease(const work::LeaseMatchesRequest& request,
                                      bool own_worker);
  void Wake() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Database& database_;
  const LentAgents& lent_agents_;
  const int stored_mebibytes_;
  const SteadyClock clock_;

  Mutex refreshing_;

  mutable Mutex mutex_;
  std::condition_variable_any changed_;
  int64_t changes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, absl::Status> damaged_ ABSL_GUARDED_BY(mutex_);
  // The least lately served first.
  std::list<std::shared_ptr<HostedRun>> runs_ ABSL_GUARDED_BY(mutex_);
};

// Whether only the server's own worker can reach it.
bool NeedsOwnWorker(const stored::Agent& agent);

}  // namespace unoref
