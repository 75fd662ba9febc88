#include "replay/results/match_list.h"

#include <algorithm>

namespace unoref {
namespace {

bool Has(const SeatResult& seat, MatchFilter::FaultKind fault) {
  using enum MatchFilter::FaultKind;
  if (fault == kForfeit) return seat.forfeited;
  return (fault == kIllegal ? seat.illegal : seat.timeouts) > 0;
}

}  // namespace

SeatTag SeatTag::Of(const MatchResult& result, Seat seat) {
  const SeatResult& own = result.seats[seat];
  return {.agent = static_cast<uint16_t>(result.fixture.agents[seat]),
          .lost = own.rank > 1,
          .faulted = own.illegal + own.timeouts > 0 || own.forfeited,
          .known = true};
}

bool MatchFilter::Admits(const MatchResult& result) const {
  FixedList<SeatTag, kMaxSeats> tags;
  int rank_to_beat = 1;
  for (const Seat seat : AllSeats(result.fixture.agents.size())) {
    if (rated && result.seats[seat].absent()) return false;
    tags.push_back(SeatTag::Of(result, seat));
    if (opponent == result.fixture.agents[seat]) {
      rank_to_beat = result.seats[seat].rank;
    }
  }
  if (!MayAdmit(tags)) return false;
  for (const Seat seat : AllSeats(tags.size())) {
    const SeatResult& own = result.seats[seat];
    if ((!agent || *agent == result.fixture.agents[seat]) &&
        (!lost || own.rank > rank_to_beat) && (!fault || Has(own, *fault))) {
      return true;
    }
  }
  return false;
}

bool MatchFilter::MayAdmit(absl::Span<const SeatTag> seats) const {
  const auto fits = [&](SeatTag seat) {
    return (!agent || seat.agent == *agent) && (!lost || seat.lost) &&
           (!faults || seat.faulted);
  };
  const auto opposes = [&](SeatTag seat) { return seat.agent == *opponent; };
  return std::ranges::any_of(seats, fits) &&
         (!opponent || std::ranges::any_of(seats, opposes));
}

}  // namespace unoref
