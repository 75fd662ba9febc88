// Inputs and events, packed into a few bytes each (docs/log-format.md).
//
// A record is a tag, ten times its kind plus its seat, and for some kinds a
// list of 7-bit items in which the high bit says that another follows.
#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "referee/game/rules/action.h"
#include "referee/game/rules/event.h"

namespace unoref {

struct Move {
  Seat seat = 0;
  Action action;
};

// The action must be well formed.
void Pack(const Move& move, std::string& out);
void Pack(const Event& event, std::string& out);

// Each takes one record from the front of `bytes`, which may hold anything, and
// returns nothing if there is no whole, valid record.
std::optional<Move> UnpackMove(absl::string_view& bytes);
// The event borrows `cards`.
std::optional<Event> UnpackEvent(absl::string_view& bytes, Pile& cards);

}  // namespace unoref
