#pragma once

#include <memory>
#include <string>

#include "referee/service/server/scheduler.h"
#include "replay/site/tournament_reader.h"

namespace unoref {

// A tournament in the database, which holds only deals that are over.
absl::StatusOr<std::shared_ptr<TournamentReader>> OpenDatabaseReader(
    Database& database, Scheduler& scheduler, const std::string& id);

}  // namespace unoref
