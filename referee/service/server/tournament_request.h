#pragma once

#include "referee/play/log/run_file.h"
#include "referee/play/tournament/plan.h"
#include "referee/play/tournament/run_settings.h"
#include "referee/service/server/agents.h"

namespace unoref {

absl::StatusOr<Options> ReadOptions(
    const api::CreateTournamentRequest& request);

// Checks a request against what the caller may ask, and settles each agent's
// version. It adds a notice of any lent agent that `all` must leave out.
absl::StatusOr<std::unique_ptr<const Plan>> ReadRequest(
    const Caller& caller, const api::CreateTournamentRequest& request,
    const Agents& agents, const Policy& policy,
    std::vector<std::string>& notices);

}  // namespace unoref
