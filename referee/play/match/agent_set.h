// The agents that one thread talks to, the clock that they are timed by, and
// whose turn it is for a core.

#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/platform/threads/core_claim.h"
#include "referee/play/match/agent_supervisor.h"

namespace unoref {

inline constexpr int kAnyDriver = -1;

struct Entrant {
  // How an agent on the network comes to be there.
  enum class Life : uint8_t {
    kStarted,   // The referee starts it at once.
    kOnDemand,  // It is started and stopped as a Lineup says.
    kStaysUp,   // A Lineup starts it, and never stops it.
    kDialled,   // Somebody else runs it, perhaps on other cores.
  };

  BuiltinBot bot = nullptr;  // Null for an agent on the network.
  uint64_t first_id = 0;
  bool retired = false;  // From the start.
  Life life = Life::kStarted;
  int driver = kAnyDriver;  // The one that asks it.
};

class AgentSet {
 public:
  struct Settings {
    std::vector<Entrant> entrants;
    Timing timing;
    // With this, no more agents start or think at once than it is granted
    // cores.
    CoreClaim* claim = nullptr;
    int cores = 1 << 20;  // For its agents, if there is no claim.
    int driver = 0;
  };

  // `network` may be null if it has no agents but built-in ones.
  AgentSet(const Setup& setup, const Settings& settings, const Clock& clock,
           Network* network, AgentSupervisor::Owner& owner);

  int size() const { return static_cast<int>(entrants_.size()); }
  // Whether this one's thread may ask the agent.
  bool Has(int agent) const {
    return driver(agent) == driver_ || driver(agent) == kAnyDriver;
  }
  int driver(int agent) const { return entrants_[agent].driver; }
  // An agent that it has has just one of these two.
  BuiltinBot bot(int agent) const { return entrants_[agent].bot; }
  AgentSupervisor* supervisor(int agent) const {
    return supervisors_[agent].get();
  }
  FairClock& clock() { return clock_; }
  Network* network() const { return network_; }

  // Starts an agent that is off, when there is a core for it.
  void Want(int agent);

  // From now on, clocks may be running while an agent starts.
  void BeginPlay() {
    playing_ = true;
    network_->BeginPlay();
  }

  // Those on the network that are neither off nor retired.
  const std::vector<int>& active() const { return active_; }
  // Whether any of them is not up yet.
  bool starting() const;
  // How many decisions they can have open, together.
  int capacity() const;
  // Those that have failed to start since this was last called.
  std::vector<int> TakeFailedStarts() {
    return std::exchange(failed_starts_, {});
  }
  // As last granted. With none, nothing is to be played.
  int cores() const { return cores_; }

  void AskFor(int agent, Ask ask) {
    supervisors_[agent]->AskFor(ask, /*at_once=*/!cores_are_counted_);
  }

  // Hears from agents and runs their clocks. With `wait`, it may wait a few
  // milliseconds for news.
  void Listen(bool wait = true);

  // Sends what is waiting for those whose turn it is.
  void Flush();

 private:
  // The agents that use this machine's cores.
  struct Load {
    int thinking = 0;
    int just_asked = 0;
    int starting = 0;
    int to_think = 0;
    int to_start = 0;
  };

  bool UsesCores(int agent) const {
    return claim_ != nullptr ||
           entrants_[agent].life != Entrant::Life::kDialled;
  }
  Load CountLoad(Duration now) const;
  void RenewClaim();
  void StartInTurn();

  const std::vector<Entrant> entrants_;
  const int driver_;
  FairClock clock_;
  Network* const network_;
  std::vector<std::unique_ptr<AgentSupervisor>> supervisors_;
  std::vector<int> active_;
  std::vector<int> failed_starts_;
  std::vector<int> waiting_;  // For Flush.
  bool playing_ = false;

  CoreClaim* const claim_;
  int cores_;
  // No agent may be asked unless a core is free: there is a claim, or some
  // agent is starting.
  bool cores_are_counted_;
  // The most cores that there has lately been work for, and when.
  int wanted_ = 1;
  Duration wanted_at_{0};
  // By agent, how long it has lately had a core of the claim's. The least goes
  // first.
  std::vector<Duration> used_;
  Duration counted_at_{0};
  Duration halved_at_{0};
};

}  // namespace unoref
