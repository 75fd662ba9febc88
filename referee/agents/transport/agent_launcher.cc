#include "referee/agents/transport/agent_launcher.h"

#include <algorithm>

#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<AgentLauncher> AgentLauncher::Make(
    std::vector<Endpoint> endpoints, const CoreClaim* claim) {
  AgentLauncher launcher;
  launcher.claim_ = claim;
  for (const Endpoint& endpoint : endpoints) {
    launcher.entrants_.push_back(
        {endpoint.spec.bot, FirstId(), endpoint.retired,
         endpoint.spec.address ? Entrant::Life::kDialled
                               : Entrant::Life::kStarted});
    const std::string values = ListValues(endpoint.spec.parameters);
    launcher.names_.push_back(endpoint.spec.stem +
                              (values.empty() ? "" : " (" + values + ")"));
  }
  if (!std::ranges::all_of(launcher.entrants_, &Entrant::bot)) {
    ASSIGN_OR_RETURN(launcher.pool_,
                     ConnectionPool::Make(std::move(endpoints)));
  }
  return launcher;
}

absl::Status AgentLauncher::status() const {
  // The agents may be going down with us, which is no fault of theirs.
  if (claim_ != nullptr && claim_->cancelled()) return absl::CancelledError();
  return pool_ ? pool_->status() : absl::OkStatus();
}

absl::Status AgentLauncher::AwaitStart(AgentSet& agents) const {
  while (status().ok() && agents.starting()) agents.Listen();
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
