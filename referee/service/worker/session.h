// A worker's hold on one tournament: the agents that it has running, and the
// threads that play its leased matches.

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "referee/agents/transport/agent_launcher.h"
#include "referee/platform/threads/signal.h"
#include "referee/play/match/driver.h"
#include "referee/play/tournament/plan.h"
#include "referee/service/worker/held_lease.h"
namespace unoref {

// The thread that talks to the server calls these. No clock waits for that one.
class Session final : private MatchSource {
 public:
  static constexpr size_t kReportSize = size_t{1} << 20;

  struct Progress {
    int unfinished = 0;  // Matches that are leased, and not over.
    int wanted = 0;      // How many more it should have.
    size_t finished_bytes = 0;
    bool begun = false;       // Some match has.
    absl::Status status;      // After an error, nothing more is played.
    std::vector<int> broken;  // The agents that did not build, if that is why.
  };

  // Builds and starts the lease's agents, and plays its matches.
  Session(HeldLease& held, std::unique_ptr<const Plan> plan);
  ~Session() override { Stop(); }

  void Add(const work::Lease& more);

  // Told when it wants more matches, has played them all, or fails.
  Signal& changed() { return changed_; }
  Progress progress() const;

  // Forgets the deals that have not begun, which go back with the lease.
  void Drain();

  // Waits for its threads. What they finished can still be taken.
  void Stop();

  // Adds some consecutive deals that are over, and returns their results.
  std::vector<MatchResult> TakeFinished(work::ReportMatchesRequest& report);
  // Adds any notices, and the time that it has used.
  void AddNews(work::ReportMatchesRequest& report);
  // Adds the end of each output that has grown.
  void AddOutputs(work::ReportMatchesRequest& report);

 private:
  struct Record {
    std::string frames;
    std::optional<MatchResult> result;
    Duration ended{0};
  };
  struct Output {
    Descriptor file;
    int64_t reported = 0;
  };

  absl::Status Play(CoreClaim& claim, CoreClaim& for_builds);
  absl::StatusOr<std::vector<Endpoint>> BuildAgents(
      CoreClaim& claim, std::vector<Descriptor>& holds);
  absl::StatusOr<Spec> BuildAgent(int agent, CoreClaim& claim,
                                  std::vector<Descriptor>& holds) const;
  void AwaitMatches(CoreClaim& claim);
  bool CanBegin(const Fixture& fixture) const;
  int Wanted() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  std::unique_ptr<Table> NextTable() override;
  void Store(int match, absl::string_view frame,
             std::optional<MatchResult> result) override;
  void Notice(AgentNotice notice) override;

  HeldLease& held_;
  const std::unique_ptr<const Plan> plan_;
  const bool builtin_;
  const SteadyClock clock_;
  Signal changed_;
  // Unless all are built in, there is one thread, and this is for it alone.
  const AgentSet* agents_ = nullptr;

  mutable Mutex mutex_;
  std::condition_variable_any added_;
  std::deque<Fixture> upcoming_ ABSL_GUARDED_BY(mutex_);
  // Until then, none of them is worth another look.
  Duration blocked_until_ ABSL_GUARDED_BY(mutex_){0};
  // Some agent has nothing to do, while all those matches wait for a slower
  // one.
  bool held_up_ ABSL_GUARDED_BY(mutex_) = false;
  int in_play_ ABSL_GUARDED_BY(mutex_) = 0;
  // The matches that have lately ended, since when.
  double ended_ ABSL_GUARDED_BY(mutex_) = 0;
  Duration counting_since_ ABSL_GUARDED_BY(mutex_);
  // Of the matches that are not yet reported.
  std::map<int, Record> records_ ABSL_GUARDED_BY(mutex_);
  size_t finished_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<std::string> notices_ ABSL_GUARDED_BY(mutex_);
  std::map<int, Output> outputs_ ABSL_GUARDED_BY(mutex_);
  bool playing_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  std::vector<int> broken_ ABSL_GUARDED_BY(mutex_);

  std::deque<CorePool::Claim>
      claims_;  // One for each thread, and the ladder's for its builds.
  std::vector<std::jthread> threads_;
};

}  // namespace unoref
