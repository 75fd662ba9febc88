#include "referee/service/jobs/hosted_plans.h"

#include <algorithm>
#include <numeric>

#include "referee/service/jobs/stored_log.h"
#include "storage/agents.h"

namespace unoref {

namespace {

// What a bot may come to need beyond what it took in its check, and its reaper.
int WithMargin(int mebibytes) { return mebibytes + mebibytes / 4 + 8; }

absl::StatusOr<HostedPlan> LoadHostedPlan(Transaction& t,
                                          const std::string& tournament) {
  ASSIGN_OR_RETURN(RunState state, LoadRun(t, tournament));
  HostedPlan hosted;
  hosted.plan = std::move(state.plan);
  std::vector<std::string> specs;
  for (const stored::Agent& agent : hosted.plan->header.agents()) {
    if (agent.version() > 0)
      (NeedsOwnWorker(agent) ? hosted.lent : specs).push_back(agent.spec());
  }
  ASSIGN_OR_RETURN(const auto versions, storage::FindVersions(t, specs));
  std::map<std::string, int> needs;
  for (const storage::Version& version : versions) {
    needs[version.spec()] = WithMargin(version.mebibytes);
    if (!version.runtime.empty()) hosted.runtimes.insert(version.runtime);
  }
  for (const stored::Agent& agent : hosted.plan->header.agents())
    hosted.mebibytes.push_back(needs[agent.spec()]);
  std::vector<int> largest(hosted.plan->schedule().seats());
  std::ranges::partial_sort_copy(hosted.mebibytes, largest, std::greater());
  hosted.table_mebibytes = std::accumulate(largest.begin(), largest.end(), 0);
  return hosted;
}

}  // namespace

absl::StatusOr<bool> HostedPlan::IsLentElsewhere(
    Transaction& t, const std::string& server) const {
  if (lent.empty()) return false;
  ASSIGN_OR_RETURN(const auto versions, storage::FindVersions(t, lent));
  const auto at = [&](const std::string& where) {
    return std::ranges::count(versions, where, &storage::Version::server);
  };
  return at(server) == 0 && at("") < std::ssize(versions);
}

absl::StatusOr<std::shared_ptr<const HostedPlan>> HostedPlans::Get(
    Transaction& t, const std::string& tournament) {
  if (auto known = Find(tournament)) return known;
  ASSIGN_OR_RETURN(HostedPlan loaded, LoadHostedPlan(t, tournament));
  const MutexLock lock(mutex_);
  return plans_[tournament] =
             std::make_shared<const HostedPlan>(std::move(loaded));
}

std::shared_ptr<const HostedPlan> HostedPlans::Find(
    const std::string& tournament) const {
  const MutexLock lock(mutex_);
  const auto found = plans_.find(tournament);
  return found == plans_.end() ? nullptr : found->second;
}

void HostedPlans::ForgetAllBut(const std::vector<storage::Task>& tasks) {
  std::set<std::string> running;
  for (const storage::Task& task : tasks) running.insert(task.tournament);
  const MutexLock lock(mutex_);
  std::erase_if(plans_, [&](const auto& entry) {
    return !running.contains(entry.first);
  });
}

}  // namespace unoref
