#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "referee/platform/threads/mutex.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"
#include "storage/tasks.h"
namespace unoref {

// Whether a worker needs a sandbox for it.
inline bool IsSubmitted(const stored::Agent& agent) {
  return !agent.content_hash().empty();
}

// Whether only the worker in a server's own process can reach it.
inline bool NeedsOwnWorker(const stored::Agent& agent) {
  return !IsBuiltin(agent) && !IsSubmitted(agent);
}

// A running tournament's plan, and what it needs of a worker.
struct HostedPlan {
  // Whether its lent agents are connected to other servers only.
  absl::StatusOr<bool> IsLentElsewhere(Transaction& t,
                                       const std::string& server) const;

  std::unique_ptr<const Plan> plan;
  std::vector<int>
      mebibytes;  // By agent. It is 0 for one that the worker does not start.
  int table_mebibytes = 0;  // For the largest table.
  std::set<std::string> runtimes;
  std::vector<std::string> lent;
};

// Remembers them, since they never change. It may be used from any threads at
// once.
class HostedPlans {
 public:
  absl::StatusOr<std::shared_ptr<const HostedPlan>> Get(
      Transaction& t, const std::string& tournament);
  // Null if it is not remembered.
  std::shared_ptr<const HostedPlan> Find(const std::string& tournament) const;

  void ForgetAllBut(const std::vector<storage::Task>& tasks);

 private:
  mutable Mutex mutex_;
  std::map<std::string, std::shared_ptr<const HostedPlan>> plans_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
