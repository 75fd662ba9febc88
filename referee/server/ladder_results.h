// The ladder's tally of who beat whom, and the ratings that follow from it.
#ifndef REFEREE_SERVER_LADDER_RESULTS_H_
#define REFEREE_SERVER_LADDER_RESULTS_H_

#include <vector>

#include "referee/tournament/tournament.h"
#include "storage/records.h"

namespace unoref {

// For a complete tournament of two seats.
absl::Status AddLadderResults(Transaction& t, const Tournament& tournament);

// Fills in the rungs, which come with their agents, and sorts them.
absl::Status RateLadder(Transaction& t, std::vector<api::Rung>& rungs);

}  // namespace unoref

#endif  // REFEREE_SERVER_LADDER_RESULTS_H_
