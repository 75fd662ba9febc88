// What one seat has learned, in a round, of the cards that it cannot see.
//
// Each such card lies in a slot: a place in another hand, or in the draw pile.
// Slots and unseen cards are divided into lots, and a slot holds a card of its
// own lot. The deal is one lot, and each reshuffle makes another. A card whose
// place is known, having been shown or put under the pile, is a lot by itself.
//
// That much is certain. A slot in a hand also has odds for each face, which its
// seat's choices change.

#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "referee/game/bots/card_odds.h"
#include "referee/game/rules/event.h"
#include "referee/game/rules/view.h"

namespace unoref {

class Knowledge {
 public:
  // `tells` must outlive this.
  Knowledge(const Options& options, int seats, Seat seat,
            const Tell::Tables* tells = &Tell::kLearned);

  // Takes each event as SeenBy gives it. After one that cannot be true, or that
  // does not follow from those before, nothing is known until the next round.
  void Hear(const Event& seen);

  // What was last read from another seat's choice, for learning the table.
  std::optional<Tell> TakeTell() { return std::exchange(tell_, std::nullopt); }

 private:
  friend class Sampler;

  static constexpr CardSet kAnyCard = kColouredCards | kBlackCards;

  struct Slot {
    int lot = 0;
    CardSet possible = kAnyCard;
    CardOdds odds = {};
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
  // Returns how well each style explains the choice.
  PerStyle Read(const Tell& tell, absl::Span<Slot> slots);
  void Remove(Seat seat, Slots::iterator slot, Card card);
  void Weigh(Seat seat, const PerStyle& fit);
  float OddsOf(Seat seat, const Slot& slot, Card card) const;

  Seat seat_;
  const Tell::Tables* tells_;
  std::optional<Tell> tell_;
  bool complete_ = false;
  Seat dealer_ = 0;
  // Only the options, the seats, the colour, the last player and the discards.
  Board board_;
  PerSeat<Slots> hands_;  // Oldest first. The seat's own is empty.
  // For each seat, the odds that it plays as `careful` and not as `expert`.
  // Only these last from round to round.
  PerSeat<float> careful_ = {};
  Slots pile_;  // Top last.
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
