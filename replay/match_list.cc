#include "replay/match_list.h"

#include <algorithm>

namespace unoref {

SeatTag SeatTag::Of(const MatchResult& result, Seat seat) {
  const SeatResult& own = result.seats[seat];
  return {.agent = static_cast<uint16_t>(result.fixture.agents[seat]),
          .lost = own.rank > 1,
          .faulted = own.illegal + own.timeouts > 0 || own.forfeited,
          .known = true};
}

bool MatchFilter::Admits(const MatchResult& result) const {
  FixedList<SeatTag, kMaxSeats> seats;
  while (seats.size() < result.fixture.agents.size()) {
    seats.push_back(SeatTag::Of(result, seats.size()));
  }
  return Admits(seats);
}

bool MatchFilter::Admits(absl::Span<const SeatTag> seats) const {
  const auto fits = [&](SeatTag seat) {
    return (!agent || seat.agent == *agent) && (!lost || seat.lost) &&
           (!faults || seat.faulted);
  };
  const auto opposes = [&](SeatTag seat) { return seat.agent == *opponent; };
  return std::ranges::any_of(seats, fits) &&
         (!opponent || std::ranges::any_of(seats, opposes));
}

}  // namespace unoref
