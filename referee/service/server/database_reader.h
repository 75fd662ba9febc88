#pragma once

#include <functional>
#include <memory>
#include <string>

#include "replay/site/tournament_reader.h"
#include "storage/database.h"

namespace unoref {

// A tournament in the database, which holds only deals that are over.
absl::StatusOr<std::shared_ptr<TournamentReader>> OpenDatabaseReader(
    Database& database, const std::string& id,
    std::function<absl::StatusOr<Json>(const Plan&)> describe);

}  // namespace unoref
