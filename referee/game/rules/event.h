// What happens in a match, and how much of it each seat may know.
#pragma once

#include <cstdint>

#include "absl/types/span.h"
#include "referee/game/rules/action.h"
#include "referee/game/rules/card.h"
#include "referee/game/rules/seat.h"

namespace unoref {

// The numbers of these enums are those of the protocol and the log.

enum class DrawReason : uint8_t {
  kNone,
  kChosen,
  kPending,
  kChallenge,
  kMissedUno,
  kFault,
};

struct Event {
  enum class Kind : uint8_t {
    kRoundBegan = 1,  // `seat` deals.
    kDealt,           // cards
    kTurnedUp,        // cards; no seat
    kNamedColour,     // colour
    kPlayed,          // cards, colour
    kCut,             // cards
    kDrew,            // cards, reason
    kPassed,
    kCalledUno,
    kMissedUno,
    kCaught,         // `seat` is the catcher.
    kChallengeWon,   // `seat` is the challenger; cards are the hand shown.
    kChallengeLost,  // The same.
    kFaulted,        // fault
    kReshuffled,     // cards, top first; no seat
    kForfeited,
    kWentOut,
    kBlocked,  // No seat.
    kScored,   // number: the points that `seat` adds
    kRanked,   // number: the final rank of `seat`
  };

  bool has_seat() const {
    return kind != Kind::kTurnedUp && kind != Kind::kReshuffled &&
           kind != Kind::kBlocked;
  }

  Kind kind = Kind::kRoundBegan;
  Colour colour = Colour::kNone;
  DrawReason reason = DrawReason::kNone;
  Fault fault = Fault::kNone;
  Seat seat = 0;
  // Besides the uses above: how many cards a viewer is not shown.
  int number = 0;
  // Borrowed, and valid only during the call that passes the event.
  absl::Span<const Card> cards = {};
};

// The one place that decides what a seat learns from an event.
inline Event SeenBy(Seat viewer, const Event& event) {
  using enum Event::Kind;
  if (event.has_seat() && event.seat == viewer) return event;
  Event seen = {.kind = event.kind,
                .colour = event.colour,
                .reason = event.reason,
                .seat = event.seat,
                .number = event.number};
  if (event.kind == kTurnedUp || event.kind == kPlayed || event.kind == kCut) {
    seen.cards = event.cards;
  } else {
    seen.number += static_cast<int>(event.cards.size());
  }
  return seen;
}

// Hears each event as it happens.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void OnEvent(const Event& event) = 0;
};

// For play of which no record is kept.
class NoObserver final : public Observer {
 public:
  void OnEvent(const Event& /*event*/) override {}
};

}  // namespace unoref
