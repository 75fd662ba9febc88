// Finished matches as the rows of a list.
#ifndef REPLAY_MATCH_LIST_H_
#define REPLAY_MATCH_LIST_H_

#include <optional>

#include "referee/tournament/plan.h"
#include "replay/json.h"

namespace unoref {

// With an agent, `lost` and `faults` are that agent's.
struct MatchFilter {
  bool Admits(const MatchResult& result) const;

  std::optional<int> agent;
  bool lost = false;    // Somebody ranked ahead.
  bool faults = false;  // An illegal move, a timeout or a forfeit.
};

Json MatchJson(const Plan& plan, const MatchResult& result);

}  // namespace unoref

#endif  // REPLAY_MATCH_LIST_H_
