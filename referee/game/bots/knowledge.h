// What one seat has learned, in a round, of the cards that it cannot see.
//
// Each such card lies in a slot: a place in another hand, or in the draw pile.
// Slots and unseen cards are divided into lots, and a slot holds a card of its
// own lot. The deal is one lot, and each reshuffle makes another. A card whose
// place is known, having been shown or put under the pile, is a lot by itself.

#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "referee/game/rules/event.h"
#include "referee/game/rules/view.h"

namespace unoref {

class Knowledge {
 public:
  Knowledge(const Options& options, int seats, Seat seat);

  // Takes each event as SeenBy gives it. After one that cannot be true, or that
  // does not follow from those before, nothing is known until the next round.
  void Hear(const Event& seen);

 private:
  friend class Sampler;

  struct Slot {
    int lot = 0;
    CardSet possible = kColouredCards | kBlackCards;
    // Less those that its seat would have played rather than draw.
    CardSet likely = kColouredCards | kBlackCards;
    int since = 0;  // The size of `guesses_` when it came into its hand.
  };
  using Slots = std::vector<Slot>;
  struct Unseen {
    auto operator<=>(const Unseen&) const = default;

    Card card;
    int lot = 0;
  };

  // A seat played a card of which two lots had a copy, and it was taken to be
  // this one.
  struct Guess {
    Seat seat;
    Unseen copy;
  };

  // Each returns whether the event fits what was known.
  bool Follow(const Event& seen);
  bool TurnUp(Card card);
  bool Draw(const Event& seen);
  bool Play(const Event& seen);
  bool Challenge(const Event& seen);
  bool Reshuffle(int count);
  bool See(Card card, int lot);

  void Begin(Seat dealer);
  Slots::iterator FindSlot(Card card, Slots::iterator first,
                           Slots::iterator last) const;
  // Calls `fits` until it is true, with up to `depth` of the guesses changed.
  bool Reconsider(absl::FunctionRef<bool()> fits, int depth = 2);
  void Isolate(Slot& slot, Card card);
  CardSet Playable() const;

  Seat seat_;
  bool complete_ = false;
  Seat dealer_ = 0;
  // Only the options, the seats, the colour, the last player and the discards.
  Board board_;
  PerSeat<Slots> hands_;  // Oldest first. The seat's own is empty.
  Slots pile_;            // Top last.
  std::vector<Unseen> unseen_;
  std::vector<Guess> guesses_;
  int lots_ = 0;
  // Who has chosen to draw, and has yet to play that card or pass.
  Seat drawer_ = kNoSeat;
  // At the last play: what made it a bluff, and how many cards it left.
  CardSet damning_;
  int kept_ = 0;
};

}  // namespace unoref
