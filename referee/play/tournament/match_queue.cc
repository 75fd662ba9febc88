#include "referee/play/tournament/match_queue.h"

#include <algorithm>

namespace unoref {

std::vector<Fixture> MatchQueue::Take(int most) {
  const int frontier = tournament_.frontier();
  // What a comparison plays beyond its verdict is wasted.
  const int ahead = tournament_.test()
                        ? std::clamp(frontier, 256, kMaxMatchesAhead)
                        : kMaxMatchesAhead;
  const int deal = tournament_.plan().deal_size();
  const int limit =
      std::min(tournament_.size(), frontier + ahead) / deal * deal;
  while (tournament_.Recorded(next_)) ++next_;
  std::vector<Fixture> fixtures;
  for (; next_ < limit && std::ssize(fixtures) < most &&
         !tournament_.Recorded(next_);
       ++next_) {
    const auto fixture = tournament_.FixtureOf(tournament_.MatchAt(next_));
    if (!fixture) break;
    fixtures.push_back(*fixture);
  }
  return fixtures;
}

}  // namespace unoref
