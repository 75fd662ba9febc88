#ifndef REFEREE_SERVER_SCHEDULER_H_
#define REFEREE_SERVER_SCHEDULER_H_

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <set>

#include "referee/server/contest.h"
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

  // Null if it is not running, or not loaded.
  std::shared_ptr<Contest> Find(const std::string& id) const;
  int size() const;

  // Only the server's own worker can reach addresses and lent agents.
  api::LeaseMatchesResponse Lease(const api::LeaseMatchesRequest& request,
                                  bool own_worker);
  // Without `results`, the matches are verified.
  absl::Status Report(const api::ReportMatchesRequest& request,
                      const std::vector<MatchResult>* results);

 private:
  std::optional<api::Lease> TryLease(const api::LeaseMatchesRequest& request,
                                     bool own_worker);
  void Wake();

  Database& database_;
  const Loans& loans_;
  const int stored_mebibytes_;
  const SteadyClock clock_;

  std::mutex refreshing_;
  std::set<std::string> unreadable_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  int64_t changes_ = 0;
  std::list<std::shared_ptr<Contest>>
      contests_;  // The least lately served first.
};

// Whether only the server's own worker can reach it.
bool IsNearby(const stored::Agent& agent);

}  // namespace unoref

#endif  // REFEREE_SERVER_SCHEDULER_H_
