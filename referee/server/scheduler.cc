#include "referee/server/scheduler.h"

#include <algorithm>

#include "referee/server/telemetry.h"
#include "referee/worker/session.h"

namespace unoref {
namespace {

bool Suits(const Contest& contest, const api::LeaseMatchesRequest& request,
           bool own_worker) {
  const auto& agents = contest.plan().header.agents();
  return std::ranges::count(request.avoid(), contest.id()) == 0 &&
         (!request.builtin_only() || std::ranges::all_of(agents, IsBuiltin)) &&
         (own_worker || std::ranges::none_of(agents, IsNearby));
}

}  // namespace

bool IsNearby(const stored::Agent& agent) {
  return !IsBuiltin(agent) && agent.content_hash().empty();
}

absl::Status Scheduler::Refresh() {
  const std::scoped_lock refreshing(refreshing_);
  // Taken first, so that one which ends meanwhile is not loaded again.
  std::set<std::string> known = unreadable_;
  {
    const std::scoped_lock lock(mutex_);
    contests_.remove_if(std::mem_fn(&Contest::over));
    for (const auto& contest : contests_) known.insert(contest->id());
  }
  ASSIGN_OR_RETURN(const auto running, database_.Fetch(storage::ListRunning));
  for (const api::Tournament& about : running) {
    if (known.contains(about.id())) continue;
    const auto contest = Contest::Load(database_, clock_, about);
    if (absl::IsUnavailable(contest.status())) return contest.status();
    if (!contest.ok()) {
      LogTrouble(At("tournament " + about.id(), contest.status()));
      unreadable_.insert(about.id());
      continue;
    }
    const std::scoped_lock lock(mutex_);
    contests_.push_front(*contest);
    Wake();
  }
  return absl::OkStatus();
}

std::shared_ptr<Contest> Scheduler::Find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(contests_, id, &Contest::id);
  return found == contests_.end() || (*found)->over() ? nullptr : *found;
}

int Scheduler::size() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(contests_.size());
}

api::LeaseMatchesResponse Scheduler::Lease(
    const api::LeaseMatchesRequest& request, bool own_worker) {
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
  api::LeaseMatchesResponse response;
  std::unique_lock lock(mutex_);
  for (int64_t seen = -1;
       changed_.wait_until(lock, deadline, [&] { return changes_ != seen; });) {
    seen = changes_;
    lock.unlock();
    if (std::optional<api::Lease> lease = TryLease(request, own_worker)) {
      *response.mutable_lease() = *std::move(lease);
      break;
    }
    if (std::chrono::steady_clock::now() > deadline) break;
    lock.lock();
  }
  return response;
}

std::optional<api::Lease> Scheduler::TryLease(
    const api::LeaseMatchesRequest& request, bool own_worker) {
  std::unique_lock lock(mutex_);
  std::vector order(contests_.begin(), contests_.end());
  lock.unlock();
  std::ranges::stable_sort(order, {}, [&](const auto& contest) {
    return std::pair(contest->ladder(), contest->id() != request.prefer());
  });
  for (const std::shared_ptr<Contest>& contest : order) {
    if (!Suits(*contest, request, own_worker)) continue;
    std::optional<api::Lease> lease = contest->Lease(
        contest->id() == request.prefer() ? request.matches() : 0);
    if (!lease) continue;
    for (stored::Agent& agent : *lease->mutable_header()->mutable_agents()) {
      if (!IsNearby(agent) || agent.version() == 0) continue;
      agent.set_spec(loans_.SpecOf(agent.spec()));
      agent.clear_version();
    }
    lock.lock();
    if (contests_.remove(contest) > 0) contests_.push_back(contest);
    return lease;
  }
  return std::nullopt;
}

absl::Status Scheduler::Report(const api::ReportMatchesRequest& request,
                               const std::vector<MatchResult>* results) {
  const auto contest =
      Find(request.lease().substr(0, request.lease().find('/')));
  if (!contest) return LeaseEnded();
  ASSIGN_OR_RETURN(std::vector<MatchResult> checked,
                   results != nullptr
                       ? *results
                       : ReplayChunk(contest->plan(), request.frames()));
  RETURN_IF_ERROR(contest->Report(request, std::move(checked)));
  RETURN_IF_ERROR(contest->CancelIfOver(stored_mebibytes_));
  const std::scoped_lock lock(mutex_);
  Wake();
  return absl::OkStatus();
}

void Scheduler::Wake() {
  ++changes_;
  changed_.notify_all();
}

}  // namespace unoref
