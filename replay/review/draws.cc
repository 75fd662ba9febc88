#include "replay/review/draws.h"

#include <algorithm>
#include <utility>

namespace unoref {

void Draws::Hear(const Event& event) {
  using enum Event::Kind;
  const int count = static_cast<int>(event.cards.size());
  if (event.kind == kRoundBegan) {
    Clear();
    shuffled_ = kDeckSize;
    under_ = 0;
  } else if (event.kind == kTurnedUp) {
    --shuffled_;
    under_ += event.cards[0] == kWildDrawFour ? 1 : 0;
  } else if (event.kind == kReshuffled) {
    mixed_ = true;
    // What was left of the old pile is drawn in the event that follows.
    shuffled_ += std::exchange(under_, 0) + count;
  } else if (event.kind == kDealt || event.kind == kDrew) {
    shuffled_ -= count;
    mixed_ = mixed_ || shuffled_ < 0;
    for (const Card card : event.cards) cards_.push_back({event.seat, card});
  }
}

void Draws::KeepOnly(Seat seat) {
  std::erase_if(cards_, [&](const Drawn& drawn) { return drawn.seat != seat; });
}

SeatSet Draws::seats() const {
  SeatSet seats;
  for (const Drawn& drawn : cards_) seats.insert(drawn.seat);
  return mixed_ ? SeatSet{} : seats;
}

Round Draws::Alternative(const Round& round, int number, int count,
                         Dice& dice) const {
  Hidden hidden = round.hidden();
  Hand pool(absl::MakeConstSpan(hidden.draw_pile).subspan(under_));
  hidden.draw_pile.resize(under_);
  for (const auto& [seat, card] : cards_) {
    hidden.hands[seat].Remove(card);
    pool.Add(card);
  }
  Pile left = pool.sorted();
  int pick = (number * left.size() + dice.Below(left.size())) / count;
  for (const Drawn& drawn : cards_) {
    hidden.drawn = left[pick];
    hidden.hands[drawn.seat].Add(hidden.drawn);
    left[pick] = left.back();
    left.pop_back();
    pick = dice.Below(left.size());
  }
  for (const Card card : left) hidden.draw_pile.push_back(card);
  return {round.board(), hidden, round.number()};
}

}  // namespace unoref
