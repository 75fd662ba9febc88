// The ladder's tally of who beat whom, and the ratings that follow from it.
#pragma once

#include <vector>

#include "referee/play/tournament/tournament.h"
#include "storage/records.h"

namespace unoref {

// For a complete tournament of two seats.
absl::Status AddLadderResults(Transaction& t, const Tournament& tournament);

// Fills in the rungs, which come with their agents, and sorts them.
absl::Status RateLadder(Transaction& t, std::vector<api::Rung>& rungs);

}  // namespace unoref
