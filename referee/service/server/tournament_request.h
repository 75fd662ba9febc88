#pragma once

#include "referee/play/log/run_file.h"
#include "referee/play/tournament/run_settings.h"
#include "referee/service/server/agents.h"

namespace unoref {

// Checks a request against what the caller may ask, and settles each agent's
// version. It adds a notice of any connected agent that `all` must leave out.
absl::StatusOr<RunSettings> ReadRequest(
    const Caller& caller, const api::CreateTournamentRequest& request,
    const Agents& agents, const Policy& policy,
    std::vector<std::string>& notices);

}  // namespace unoref
