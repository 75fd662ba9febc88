#include "referee/play/tournament/match_queue.h"

#include <algorithm>

#include "referee/platform/system/invariant.h"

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
  auto [position, end] = std::pair<int, int>(*free_.begin());
  free_.erase(free_.begin());
  while (position < end && tournament_.Recorded(position)) ++position;
  std::vector<Fixture> fixtures;
  for (; position < std::min(end, limit) && std::ssize(fixtures) < most &&
         !tournament_.Recorded(position);
       ++position) {
    const auto fixture = tournament_.FixtureOf(tournament_.MatchAt(position));
    if (!fixture) break;
    fixtures.push_back(*fixture);
  }
  PutBack(position, end);
  return fixtures;
}

void MatchQueue::PutBack(int begin, int end) {
  if (begin >= end) return;
  const auto next = free_.lower_bound(begin);
  // Or a match would be played twice.
  INVARIANT(next == free_.end() || end <= next->first);
  INVARIANT(next == free_.begin() || std::prev(next)->second <= begin);
  free_.emplace_hint(next, begin, end);
}

}  // namespace unoref
