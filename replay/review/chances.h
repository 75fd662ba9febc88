// Each seat's chance of winning the round, at one moment.
#pragma once

#include "replay/review/answer_values.h"
#include "replay/review/draws.h"

namespace unoref {

// For one who sees every hand, but not the order of the pile.
PerSeat<Estimate> ChancesWithAllHands(const Round& round);

PerSeat<Estimate> ChancesSeenFrom(const Position& position);

// What the cards that the seat has just been given did for its chance. Like a
// decision, it is judged by what the seat knew, whoever is looking.
Estimate LuckSeenFrom(const Position& position, Draws draws);

}  // namespace unoref
