// The agents that one thread talks to, and the clock that they are timed by.

#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/platform/threads/core_claim.h"
#include "referee/play/match/agent_supervisor.h"
namespace unoref {

struct Entrant {
  BuiltinBot bot = nullptr;  // Null for an agent on the network.
  uint64_t first_id = 0;
  bool retired = false;  // From the start.
};

class AgentSet {
 public:
  // Connects the agents. `network` may be null if all are built in. With a
  // `claim`, no more agents start or think at once than it is granted cores.
  AgentSet(const Setup& setup, const std::vector<Entrant>& entrants,
           const Timing& timing, const Clock& clock, Network* network,
           AgentSupervisor::Owner& owner, CoreClaim* claim = nullptr);

  int size() const { return static_cast<int>(bots_.size()); }
  // An agent has just one of these two.
  BuiltinBot bot(int agent) const { return bots_[agent]; }
  AgentSupervisor* supervisor(int agent) const {
    return supervisors_[agent].get();
  }
  FairClock& clock() { return clock_; }

  // Whether any agent is neither up nor retired yet.
  bool starting() const;
  // How many decisions they can have open, together.
  int capacity() const;

  // As last granted. With none, nothing is to be played.
  int cores() const { return cores_; }

  void AskFor(int agent, Ask ask) {
    supervisors_[agent]->AskFor(ask, /*at_once=*/claim_ == nullptr);
  }

  // Hears from agents and runs their clocks. With `wait`, it may wait a few
  // milliseconds for news.
  void Listen(bool wait = true);
  // Sends what is waiting for each.
  void Flush();

 private:
  int CountBusy(Duration now) const;
  void RenewClaim();
  void FlushInTurn();

  FairClock clock_;
  Network* network_;
  std::vector<BuiltinBot> bots_;
  std::vector<std::unique_ptr<AgentSupervisor>> supervisors_;

  CoreClaim* const claim_;
  int cores_ = std::numeric_limits<int>::max();
  // The most cores that there has lately been work for, and when.
  int wanted_ = 1;
  Duration wanted_at_{0};
  // By agent, how long it has lately had a core. The least goes first.
  std::vector<Duration> used_;
  Duration counted_at_{0};
  Duration halved_at_{0};
};

}  // namespace unoref
