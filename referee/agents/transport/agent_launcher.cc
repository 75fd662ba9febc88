#include "referee/agents/transport/agent_launcher.h"

#include <algorithm>

#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<AgentLauncher> AgentLauncher::Make(
    std::vector<Endpoint> endpoints) {
  AgentLauncher launcher;
  for (const Endpoint& endpoint : endpoints) {
    launcher.entrants_.push_back({endpoint.spec.bot, FirstId()});
    launcher.names_.push_back(endpoint.spec.stem);
  }
  if (!std::ranges::all_of(launcher.entrants_, &Entrant::bot)) {
    ASSIGN_OR_RETURN(launcher.pool_,
                     ConnectionPool::Make(std::move(endpoints)));
  }
  return launcher;
}

absl::Status AgentLauncher::AwaitStart(AgentSet& agents,
                                       absl::FunctionRef<bool()> go_on) const {
  while (status().ok() && agents.starting() && go_on()) agents.Listen();
  return status();
}

absl::Status AgentLauncher::CheckStarted(const AgentSet& agents,
                                         int agent) const {
  const AgentSupervisor* supervisor = agents.supervisor(agent);
  if (supervisor == nullptr || !supervisor->start_failure())
    return absl::OkStatus();
  return BadInput("agent ", names_[agent], " did not start: it ",
                  *supervisor->start_failure(), pool_->Diagnostics(agent));
}

}  // namespace unoref
