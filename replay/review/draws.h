// The cards that chance has just given out, and those that it might have given.
// Given all that came before, each choice of them from the pile was as likely.

#pragma once

#include <vector>

#include "referee/game/chance/dice.h"
#include "referee/game/rules/round.h"

namespace unoref {

class Draws {
 public:
  // Takes every event of a round, whole.
  void Hear(const Event& event);

  // Keeps only this seat's cards.
  void KeepOnly(Seat seat);
  void Clear() {
    cards_.clear();
    mixed_ = false;
  }

  // The seats that have been given cards since `Clear`. None if the pile ran so
  // low that some of the cards were certain.
  SeatSet seats() const;

  // The round as it might have been. The alternatives numbered below
  // `count` are spread evenly over the cards that could have come first.
  Round Alternative(const Round& round, int number, int count,
                    Dice& dice) const;

 private:
  struct Drawn {
    Seat seat;
    Card card;
  };

  std::vector<Drawn> cards_;
  bool mixed_ = false;  // With a reshuffle, or with the cards under the pile.
  int shuffled_ = 0;    // How many cards of the pile are in an unknown order.
  int under_ = 0;       // The Wild Draw Fours that were put beneath those.
};

}  // namespace unoref
