#ifndef REFEREE_SERVER_ENTRY_H_
#define REFEREE_SERVER_ENTRY_H_

#include "referee/log/run_file.h"
#include "referee/server/agents.h"

namespace unoref {

// Settles a request: the defaults, the secret, and each agent's version.
absl::StatusOr<stored::Header> MakeHeader(
    const Caller& caller, const api::CreateTournamentRequest& request,
    const Agents& agents);

}  // namespace unoref

#endif  // REFEREE_SERVER_ENTRY_H_
