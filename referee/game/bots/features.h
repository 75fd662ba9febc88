// What the two networks are shown. No feature names a colour or a number, so
// what is learned of one holds for all. Any change needs `./dev train`.

#pragma once

#include "referee/game/bots/neural_network.h"
#include "referee/game/rules/round.h"

namespace unoref {

// For `builtin:expert`: the answers that a seat chooses from.
class AnswerFeatures {
 public:
  // `view` must outlive this.
  explicit AnswerFeatures(const View& view);

  Features Of(const Action& answer) const;

 private:
  void AddDiscards(Colour colour, Card top, Features& out) const;

  const View& view_;
  Hand unseen_;
  Features shared_;
};

// For the evaluator: one seat's prospects, from every hand but not the pile.
// `careful` has the seats that play as that bot does.
Features SeatFeatures(const Round& round, Seat seat, SeatSet careful);

}  // namespace unoref
