// Decides which of a run's agents are running, and gives the drivers the
// matches of those that are. It may be used from any threads at once.
//
// A field that fits the budget is started before the first match, stays up, and
// plays in the order of the schedule. A larger one plays in blocks, and its
// agents run only while they are needed.

#pragma once

#include <atomic>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "referee/play/tournament/run.h"

namespace unoref {

class Lineup final : public MatchSource {
 public:
  struct Budget {
    int agents = 0;  // 0 for as many as there is memory and use for.
    int mebibytes = std::numeric_limits<int>::max();
    int cores = 1;
  };

  // An error if so few agents cannot fill a table beside those that stay up.
  static absl::Status Check(const Plan& plan,
                            const std::vector<Entrant>& entrants,
                            const Budget& budget);

  Lineup(Run& run, const Plan& plan, const std::vector<Entrant>& entrants,
         const Budget& budget);

  // Starts and stops the agents of that set. Its driver calls this between
  // `Listen` and `Play`.
  void Update(AgentSet& agents);

  // Whether matches may begin. Until then, it waits for the first agents.
  bool ready() const { return ready_; }
  // Whether the field has been too large to run at once.
  bool in_blocks() const { return in_blocks_; }

  std::unique_ptr<Table> NextTable() override;
  void Store(int match, absl::string_view frame,
             std::optional<MatchResult> result) override;
  void Notice(AgentNotice notice) override { run_.Notice(std::move(notice)); }

 private:
  enum class State : uint8_t {
    kOff,
    kStarting,
    kSlowToStart,  // It is likely to be waiting, and must not hold up the rest.
    kUp,
    kStopping,
    kAbsent,  // It needs no process: it is built in, or retired.
  };

  struct Agent {
    bool on_demand() const {
      return life == Entrant::Life::kOnDemand && state != State::kAbsent;
    }
    bool takes_room() const {
      return life != Entrant::Life::kDialled && state != State::kAbsent;
    }

    Entrant::Life life;
    State state;
    int mebibytes = 0;  // The most that it has been seen to use.
    int waiting = 0;    // Its matches in `waiting_`,
    int admitted = 0;   // and those that have left it and are not over.
  };

  // A number of agents, and their memory.
  struct Size {
    bool Within(Size room) const {
      return agents <= room.agents && mebibytes <= room.mebibytes;
    }

    int agents = 0;
    int64_t mebibytes = 0;
  };

  void Follow(AgentSet& agents, int number)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Measure(AgentSet& agents, int number)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Set(Agent& agent, State state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  template <typename Which>
  Size SizeOf(Which which) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool FieldFits() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool MayStartMore() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void StartField() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void TakeMatches() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Admit() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool MakeRoom(const Seating& table) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::optional<int> NeededLast() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Run& run_;
  const int seats_;
  const Budget budget_;
  const Size room_;  // For a field that does not fit.
  std::atomic<bool> ready_ = false;
  std::atomic<bool> in_blocks_ = false;

  Mutex mutex_;
  std::vector<Agent> agents_ ABSL_GUARDED_BY(mutex_);
  // Matches wait until there is room for their agents. Once admitted, they
  // begin when those are up.
  std::deque<Fixture> waiting_ ABSL_GUARDED_BY(mutex_);
  std::deque<Fixture> admitted_ ABSL_GUARDED_BY(mutex_);
  int changing_ ABSL_GUARDED_BY(mutex_) =
      0;  // Agents that are starting or stopping.
  bool news_ ABSL_GUARDED_BY(mutex_) = true;  // Since it last decided anything.
  bool fits_ ABSL_GUARDED_BY(mutex_) = true;
  bool said_too_large_ ABSL_GUARDED_BY(mutex_) = false;
  // By driver: when it is next to measure an agent, and whose turn that is.
  std::map<const AgentSet*, std::pair<Duration, size_t>> measuring_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
