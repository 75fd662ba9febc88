// The agents that one thread talks to, and the clock that they are timed by.

#pragma once

#include <memory>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/play/match/agent_supervisor.h"
namespace unoref {

struct Entrant {
  BuiltinBot bot = nullptr;  // Null for an agent on the network.
  uint64_t first_id = 0;
};

class AgentSet {
 public:
  // Connects the agents. `network` may be null if all are built in.
  AgentSet(const Setup& setup, const std::vector<Entrant>& entrants,
           const Timing& timing, const Clock& clock, Network* network,
           AgentSupervisor::Owner& owner);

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

  // Hears from agents and runs their clocks. With `wait`, it may wait a few
  // milliseconds for news.
  void Listen(bool wait = true);
  // Sends what is waiting for each.
  void Flush();

 private:
  FairClock clock_;
  Network* network_;
  std::vector<BuiltinBot> bots_;
  std::vector<std::unique_ptr<AgentSupervisor>> supervisors_;
};

}  // namespace unoref
