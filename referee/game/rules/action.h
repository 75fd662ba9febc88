// The questions that a seat is asked, and what can come back.
#pragma once

#include <cstdint>

#include "referee/game/rules/card.h"

namespace unoref {

// The numbers of these enums are those of the protocol and the log.

enum class Prompt : uint8_t {
  kOver,
  kColour,
  kTurn,
  kDrawn,
  kPenalty,
  kWindow,
};

// An answer as it was given, legal or not, or the lack of one.
struct Action {
  enum class Kind : uint8_t {
    kUnreadable,
    kPlay,
    kDraw,
    kPass,
    kColour,
    kAccept,
    kChallenge,
    kCatch,
    kCut,
    kCatchAndCut,
    kTimeout,
    kForfeit,  // The seat's agent is gone for good.
  };

  // No legal play has over eight. The spare room makes an Action too big to be
  // returned in registers, where packing its bytes took a fifth of a decision.
  using Cards = FixedList<Card, 16>;

  bool lays_cards() const { return kind == Kind::kPlay || cuts(); }
  bool cuts() const { return kind == Kind::kCut || kind == Kind::kCatchAndCut; }
  bool catches() const {
    return kind == Kind::kCatch || kind == Kind::kCatchAndCut;
  }

  // The action that the referee records: unreadable unless the fields fit the
  // kind, and without a call of UNO that goes with no card.
  Action WellFormed() const {
    if (cards.empty() == lays_cards()) return {};
    if (lays_cards()) return *this;
    if ((kind == Kind::kColour) == (colour == Colour::kNone)) return {};
    return {.kind = kind, .colour = colour};
  }

  bool operator==(const Action&) const = default;

  Kind kind = Kind::kUnreadable;
  Colour colour = Colour::kNone;
  bool uno = false;
  Cards cards = {};
};

// Why an answer was penalised.
enum class Fault : uint8_t {
  kNone,
  kTimeout,
  kUnreadable,
  kWrongKind,
  kNotHeld,
  kDoesNotFit,
  kColourMissing,
  kColourNeedless,
  kNotTheDrawnCard,
  kOnlyOneCard,
  kBadSet,
  kNoAnswerToDraw,
  kNoChallenge,
  kFalseCatch,
  kBadCut,
};

}  // namespace unoref
