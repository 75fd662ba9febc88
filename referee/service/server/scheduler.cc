#include "referee/service/server/scheduler.h"

#include <algorithm>
#include <set>

#include "referee/play/tournament/names.h"
#include "referee/service/server/telemetry.h"
#include "referee/service/worker/session.h"

namespace unoref {
namespace {

bool Suits(const HostedRun& run, const work::LeaseMatchesRequest& request,
           bool own_worker) {
  const stored::Header& header = run.plan().header;
  return std::ranges::count(request.avoid(), run.id()) == 0 &&
         (!request.builtin_only() || AllBuiltin(header)) &&
         (own_worker || std::ranges::none_of(header.agents(), NeedsOwnWorker));
}

}  // namespace

bool NeedsOwnWorker(const stored::Agent& agent) {
  return !IsBuiltin(agent) && agent.content_hash().empty();
}

absl::Status Scheduler::Refresh() {
  const MutexLock refreshing(refreshing_);
  // Taken first, so that one which ends meanwhile is not loaded again.
  std::set<std::string> known;
  {
    const MutexLock lock(mutex_);
    runs_.remove_if(std::mem_fn(&HostedRun::over));
    for (const auto& run : runs_) known.insert(run->id());
    for (const auto& [id, damage] : damaged_) known.insert(id);
  }
  ASSIGN_OR_RETURN(const auto running, database_.Fetch(storage::ListRunning));
  for (const api::Tournament& about : running) {
    if (known.contains(about.id())) continue;
    const auto run = HostedRun::Load(database_, clock_, about);
    if (absl::IsUnavailable(run.status())) return run.status();
    const MutexLock lock(mutex_);
    if (!run.ok()) {
      LogTrouble(damaged_[about.id()] = absl::DataLossError(
                     absl::StrCat("the log of tournament ", about.id(),
                                  " is damaged: ", run.status().message())));
      continue;
    }

    runs_.push_front(*run);
    Wake();
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<HostedRun>> Scheduler::Find(
    const std::string& id) const {
  const MutexLock lock(mutex_);
  if (damaged_.contains(id)) return damaged_.at(id);
  const auto found = std::ranges::find(runs_, id, &HostedRun::id);
  return found == runs_.end() || (*found)->over() ? nullptr : *found;
}

absl::StatusOr<Report> Scheduler::Results(const std::string& id) {
  for (int tries = 0; tries < 2; ++tries) {
    ASSIGN_OR_RETURN(const auto run, Find(id));
    if (run) return run->Results();
    ASSIGN_OR_RETURN(auto last, ReadLastReport(database_, id));
    if (last) return *std::move(last);
    RETURN_IF_ERROR(Refresh());
  }
  return BeingLoaded();
}

absl::StatusOr<std::vector<std::string>> Scheduler::Notices(
    const std::string& id) {
  ASSIGN_OR_RETURN(const auto run, Find(id));
  if (run) return run->notices();
  ASSIGN_OR_RETURN(const Report last, Results(id));
  return std::vector(last.notices().begin(), last.notices().end());
}

absl::Status Scheduler::Cancel(const api::Tournament& running) {
  const auto run = Find(running.id());
  if (run.ok()) return *run ? (*run)->Cancel() : BeingLoaded();
  RETURN_IF_ERROR(HostedRun::Abandon(database_, running, run.status()));
  const MutexLock lock(mutex_);
  damaged_.erase(running.id());
  return absl::OkStatus();
}

int Scheduler::size() const {
  const MutexLock lock(mutex_);
  return static_cast<int>(runs_.size());
}

work::LeaseMatchesResponse Scheduler::Lease(
    const work::LeaseMatchesRequest& request, bool own_worker) {
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
  work::LeaseMatchesResponse response;
  MutexLock lock(mutex_);
  for (int64_t seen = -1; changed_.wait_until(
           mutex_, deadline, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
             return changes_ != seen;
           });) {
    seen = changes_;
    lock.Unlock();
    std::optional<work::Lease> lease = TryLease(request, own_worker);
    lock.Lock();
    if (lease) *response.mutable_lease() = *std::move(lease);
    if (response.has_lease() || std::chrono::steady_clock::now() > deadline)
      break;
  }
  return response;
}

std::optional<work::Lease> Scheduler::TryLease(
    const work::LeaseMatchesRequest& request, bool own_worker) {
  MutexLock lock(mutex_);
  std::vector order(runs_.begin(), runs_.end());
  lock.Unlock();
  std::ranges::stable_sort(order, {}, [&](const auto& run) {
    return std::pair(run->ladder(), run->id() != request.prefer());
  });
  for (const std::shared_ptr<HostedRun>& run : order) {
    if (!Suits(*run, request, own_worker)) continue;
    std::optional<work::Lease> lease =
        run->Lease(run->id() == request.prefer() ? request.matches() : 0);
    if (!lease) continue;
    for (stored::Agent& agent : *lease->mutable_header()->mutable_agents()) {
      if (!NeedsOwnWorker(agent) || agent.version() == 0) continue;
      agent.set_spec(lent_agents_.SpecOf(agent.spec()));
      agent.clear_version();
    }
    lock.Lock();
    if (runs_.remove(run) > 0) runs_.push_back(run);
    return lease;
  }
  return std::nullopt;
}

absl::StatusOr<work::ReportMatchesResponse> Scheduler::Accept(
    const work::ReportMatchesRequest& request,
    const std::vector<MatchResult>* results) {
  const auto run = Find(request.lease().substr(0, request.lease().find('/')))
                       .value_or(nullptr);
  if (!run) return LeaseEnded();
  ASSIGN_OR_RETURN(std::vector<MatchResult> checked,
                   results != nullptr
                       ? *results
                       : ReplayChunk(run->plan(), request.frames()));
  RETURN_IF_ERROR(run->Accept(request, std::move(checked)));
  RETURN_IF_ERROR(run->CancelIfOver(stored_mebibytes_));
  const MutexLock lock(mutex_);
  Wake();
  return work::ReportMatchesResponse();
}

void Scheduler::Wake() {
  ++changes_;
  changed_.notify_all();
}

}  // namespace unoref
