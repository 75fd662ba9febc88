// What a seat may know, and the answers that follow from it. Legality never
// depends on another seat's cards, so all of it is worked out from a View.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "referee/game/rules/action.h"
#include "referee/game/rules/card.h"
#include "referee/game/rules/options.h"
#include "referee/game/rules/seat.h"

namespace unoref {

// The facts of a round that every seat knows.
struct Board {
  Card top() const { return discards.back(); }

  // The seat `steps` on in the current direction, for `steps` up to `seats`.
  Seat After(Seat seat, int steps = 1) const {
    Seat next = seat + direction * steps;
    next += next < 0 ? seats : 0;
    return next >= seats ? next - seats : next;
  }

  bool cuttable() const { return options.cut && !top().black(); }

  bool operator==(const Board&) const = default;

  Options options = {};
  int seats = 0;
  Prompt prompt = Prompt::kOver;
  Colour colour = Colour::kNone;
  Colour previous_colour = Colour::kNone;  // Active before the last play.
  bool catchable = false;
  bool challengeable = false;
  int direction = 1;
  int pending = 0;
  Seat turn = 0;          // In a window: who is next unless somebody cuts.
  Seat player = kNoSeat;  // Who made the last play.
  int turns = 0;
  int idle_turns = 0;  // Turns in a row that moved no card.
  int draw_pile_size = 0;
  PerSeat<uint8_t> hand_sizes = {};
  Pile discards = {};  // Oldest first.
};

// Borrows from a Round, and has no way to reach its hidden cards.
struct View {
  const Board& board;
  const Hand& hand;
  Seat seat;
  Card drawn;  // Only at Prompt::kDrawn.
};

// The faces that fit the top card and the active colour, held or not.
CardSet MatchingCards(const Board& board);

// The cards in the hand that may be played, or cut, alone.
CardSet PlayableCards(const View& view);

// Whether `first`, which must be playable, may lead several cards.
bool MayLeadSeveral(const Board& board, Card first);

// The faces that, if held, make a Wild Draw Four played now a bluff.
CardSet DamningCards(const Board& board);

// Whether a Wild Draw Four played now would lose a challenge.
bool WouldBluff(const View& view);

Fault FindFault(const View& view, const Action& action);

// Lays one card in the way that the prompt asks, catching and calling UNO where
// that is due. `colour` is used only for a black card.
Action Lay(const View& view, Card card, Colour colour);

// Every legal answer of at most one card, in the order that the protocol
// documents. Never empty.
using ActionList = FixedList<Action, 32>;
ActionList LegalActions(const View& view);

// Visits the legal plays of several cards: each set, once for each face that
// can end on top. The order of the cards beneath changes nothing in play.
void ForEachPlayOfSeveral(const View& view,
                          absl::FunctionRef<void(const Action&)> visit);

// LegalActions, and then the plays of several cards.
std::vector<Action> AllLegalActions(const View& view);

// Uniform over the legal plays. With none it catches if it can, and is
// otherwise uniform over the rest. The referee plays a forfeited seat this way.
Action RandomAction(const View& view, uint32_t seed);

}  // namespace unoref
