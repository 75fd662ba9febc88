// A worker's hold on one tournament: its agents stay up from lease to lease.
#ifndef REFEREE_WORKER_SESSION_H_
#define REFEREE_WORKER_SESSION_H_

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "referee/match/driver.h"
#include "referee/system/descriptor.h"
#include "referee/tournament/names.h"
#include "referee/tournament/plan.h"
#include "referee/transport/switchboard.h"
#include "referee/worker/agent_cache.h"
#include "referee/worker/foreman.h"

namespace unoref {

// With more agents than this, a lease is small, and only its own are started.
inline constexpr int kMaxAgentsUp = 100;

class Session final : private Organiser {
 public:
  static absl::StatusOr<std::unique_ptr<Session>> Make(
      const work::Lease& lease);

  const std::string& tournament() const { return tournament_; }
  bool builtin_only() const { return AllBuiltin(plan_->header); }
  bool CanPlay(const work::Lease& lease) const;

  // Builds and starts the agents if need be, and plays until the lease is done.
  // After an error or a Stop, the session is of no more use.
  absl::Status Play(const work::Lease& lease, AgentCache& cache,
                    Foreman& foreman);

  // These may be called from another thread meanwhile.
  void Stop() { stopped_ = true; }
  // Adds the lease's next finished deals and any notices, and returns the
  // results.
  std::vector<MatchResult> Harvest(work::ReportMatchesRequest& report);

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

  absl::StatusOr<Spec> Prepare(int agent, AgentCache& cache, Foreman& foreman);
  absl::Status StartAgents(AgentCache& cache, Foreman& foreman);
  absl::Status Listen();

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
  std::unique_ptr<Switchboard> network_;
  std::unique_ptr<Driver> driver_;
  std::deque<Fixture> upcoming_;
  int unfinished_ = 0;

  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::map<int, Record> records_;  // Of the matches that are not harvested.
  std::vector<std::string> notices_;
};

}  // namespace unoref

#endif  // REFEREE_WORKER_SESSION_H_
