// A worker's hold on one tournament: its agents stay up from lease to lease.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <set>

#include "referee/agents/source/build_cache.h"
#include "referee/agents/transport/agent_launcher.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/threads/mutex.h"
#include "referee/play/match/driver.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"
#include "referee/service/protocol/lease_server.h"

namespace unoref {

// With more agents than this, a lease is small, and only its own are started.
inline constexpr int kMaxAgentsUp = 100;

class Session final : private MatchSource {
 public:
  static absl::StatusOr<std::unique_ptr<Session>> Make(
      const work::Lease& lease);

  const std::string& tournament() const { return tournament_; }
  bool builtin_only() const { return AllBuiltin(plan_->header); }
  bool CanPlay(const work::Lease& lease) const;

  // Builds and starts the agents if need be, and plays until the lease is done.
  // After an error or a Stop, the session is of no more use.
  absl::Status Play(const work::Lease& lease, BuildCache& cache,
                    LeaseServer& server);

  // These may be called from another thread meanwhile.
  void Stop() { stopped_ = true; }
  // Adds the lease's next finished deals and any notices, and returns the
  // results.
  std::vector<MatchResult> TakeFinished(work::ReportMatchesRequest& report);

  // Between leases: adds the end of each output that has grown.
  void AddOutputs(work::ReportMatchesRequest& report);

 private:
  struct Record {
    std::string frames;
    std::optional<MatchResult> result;
  };
  struct Output {
    Descriptor file;
    int64_t reported = 0;
  };

  Session(const work::Lease& lease, std::unique_ptr<const Plan> plan);

  absl::StatusOr<Spec> Prepare(int agent, BuildCache& cache,
                               LeaseServer& server);
  absl::Status StartAgents(BuildCache& cache, LeaseServer& server);

  std::unique_ptr<Table> NextTable() override;
  void Store(int match, absl::string_view frame,
             std::optional<MatchResult> result) override;
  void Notice(AgentNotice notice) override;

  const std::string tournament_;
  const std::unique_ptr<const Plan> plan_;
  std::set<int> agents_;  // Those that it starts.
  std::vector<Descriptor> holds_;
  std::map<int, Output> outputs_;
  const SteadyClock clock_;
  AgentLauncher launcher_;
  std::unique_ptr<Driver> driver_;
  std::deque<Fixture> upcoming_;
  int unfinished_ = 0;

  std::atomic<bool> stopped_ = false;
  Mutex mutex_;
  std::map<int, Record> records_
      ABSL_GUARDED_BY(mutex_);  // Of the matches that are not yet reported.
  std::vector<std::string> notices_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
