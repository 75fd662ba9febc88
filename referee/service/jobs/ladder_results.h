// The ladder's tally of who beat whom, and the ratings that follow from it.

#pragma once

#include <string>
#include <vector>

#include "referee/play/tournament/tournament.h"
#include "storage/ladder.h"
namespace unoref {

// "classic, 2 seats", after "CONTEST: " if there is one. Results count only on
// the ladder of their own settings.
std::string LadderSettings(const std::string& contest, const Options& options,
                           int seats);

// For a complete tournament.
absl::Status AddLadderResults(Transaction& t, const std::string& contest,
                              const Tournament& tournament);

// Fills in the rungs, which come with their agents, and sorts them. Its cost
// depends on the number of pairings, and not of matches.
void RateLadder(const std::vector<storage::Pairing>& pairings, int seats,
                std::vector<api::Rung>& rungs);

}  // namespace unoref
