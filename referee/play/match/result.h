// A match as the schedule and the standings see it: before, and after.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "referee/game/chance/hash.h"
#include "referee/game/rules/fixed_list.h"
#include "referee/game/rules/seat.h"

namespace unoref {

// The agent in each seat.
using Seating = FixedList<int16_t, kMaxSeats>;

struct Fixture {
  bool operator==(const Fixture&) const = default;

  int match = 0;
  int deal = 0;  // Paired matches share it, and so their cards.
  Seating agents;
};

struct SeatResult {
  bool absent() const { return retired && !began; }

  int rank = 0;
  int score = 0;
  int illegal = 0;
  int timeouts = 0;
  int missed_uno = 0;
  bool forfeited = false;
  bool retired = false;  // It forfeited because its agent was gone.
  bool began = false;    // Its agent was asked at least once.
  std::vector<uint32_t> think_micros;
};

struct MatchResult {
  Fixture fixture;
  int rounds = 0;
  int64_t decisions = 0;  // Answers and timeouts, but not the referee's moves.
  Hash digest = {};
  Hash last_hash = {};
  absl::InlinedVector<SeatResult, 2> seats;
};

}  // namespace unoref
