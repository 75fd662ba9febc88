#include "replay/match_list.h"

namespace unoref {

bool MatchFilter::Admits(const MatchResult& result) const {
  for (const Seat seat : AllSeats(result.fixture.agents.size())) {
    const SeatResult& own = result.seats[seat];
    if ((!agent || result.fixture.agents[seat] == *agent) &&
        (!lost || own.rank > 1) &&
        (!faults || own.illegal + own.timeouts > 0 || own.forfeited)) {
      return true;
    }
  }
  return false;
}

Json MatchJson(const Plan& plan, const MatchResult& result) {
  Json json = {{"match", result.fixture.match}, {"rounds", result.rounds}};
  for (const Seat seat : AllSeats(result.fixture.agents.size())) {
    const SeatResult& own = result.seats[seat];
    json["seats"].push_back({{"agent", plan.name(result.fixture.agents[seat])},
                             {"rank", own.rank},
                             {"score", own.score},
                             {"illegal", own.illegal},
                             {"timeouts", own.timeouts},
                             {"forfeited", own.forfeited}});
  }
  return json;
}

}  // namespace unoref
