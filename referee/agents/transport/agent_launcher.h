// Brings agents up, in the same way for a run, a lease and a check.

#pragma once

#include "referee/agents/transport/connection_pool.h"
#include "referee/play/match/agent_set.h"
namespace unoref {

class AgentLauncher {
 public:
  static absl::StatusOr<AgentLauncher> Make(std::vector<Endpoint> endpoints,
                                            const CoreClaim* claim = nullptr);

  // The AgentSet that is made of these two starts the agents, and must not
  // outlive this.
  const std::vector<Entrant>& entrants() const { return entrants_; }
  Network* network() const { return pool_.get(); }

  // As ConnectionPool's, or Cancelled if the claim is. Check it after each
  // Listen.
  absl::Status status() const;
  int PeakMebibytes() const { return pool_ ? pool_->PeakMebibytes() : 0; }

  // Listens until each agent is up or retired.
  absl::Status AwaitStart(AgentSet& agents) const;

  // InvalidArgument, with the end of its output, if the agent did not start.
  absl::Status CheckStarted(const AgentSet& agents, int agent) const;

 private:
  const CoreClaim* claim_ = nullptr;
  std::vector<Entrant> entrants_;
  std::vector<std::string> names_;
  std::unique_ptr<ConnectionPool> pool_;  // Null if all are built in.
};

}  // namespace unoref
