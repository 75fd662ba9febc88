// Checking a contest's settings, and telling them.

#pragma once

#include <string>
#include <vector>

#include "referee/service/server/agents.h"
#include "storage/contests.h"
namespace unoref {

// Checks them, fills in every default, and settles the baselines' versions. The
// secret is the given one, or else a fresh one.
absl::StatusOr<storage::Contest> ReadSettings(const api::ContestSettings& given,
                                              const Agents& agents,
                                              const Policy& policy);

// A sentence for each difference. An error if `before` can no longer have one
// of them.
absl::StatusOr<std::vector<std::string>> ListAmendments(
    const storage::Contest& before, const api::ContestSettings& after);

// For so many matches at one table, under the contest's rules and clock. It has
// no agents yet.
api::CreateTournamentRequest TablePlay(const api::ContestSettings& settings,
                                       int matches);

api::Contest::State StateOf(const storage::Contest& contest);

api::Contest DescribeContest(const storage::Contest& contest);

}  // namespace unoref
