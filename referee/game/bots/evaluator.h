// Estimates how a round will end. It sees every hand, and never the order of
// the draw pile.

#pragma once

#include "referee/game/bots/neural_network.h"
#include "referee/game/rules/round.h"

namespace unoref {

struct Prospects {
  void Add(double share, const Prospects& other) {
    for (const Seat seat : AllSeats(kMaxSeats)) {
      wins[seat] += share * other.wins[seat];
      leads[seat] += share * other.leads[seat];
    }
  }

  // Each seat's chance of going out. A blocked round is shared equally.
  PerSeat<double> wins = {};
  // The points by which each seat expects to do better than the others' mean.
  PerSeat<double> leads = {};
};

// Supposes that the seats in `careful` play as that bot does, and the others as
// `expert`. It is exact for a round that is over. No window may be open.
Prospects Evaluate(const Round& round, SeatSet careful = {});
Prospects Evaluate(const NeuralNetwork& evaluator, const Round& round,
                   SeatSet careful);

// The lead that the network gives as 1.
inline double LeadUnit(const Board& board) {
  return board.options.scoring == Scoring::kWinnerCollects ? 50.0 * board.seats
                                                           : 100.0;
}

// Has each seat that a window still asks catch and cut, if it can.
void CloseWindows(Round& round, World world);

}  // namespace unoref
