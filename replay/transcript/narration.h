#pragma once

#include <string>

#include "absl/types/span.h"
#include "referee/game/rules/event.h"
#include "referee/play/match/table.h"

namespace unoref {

// Cards as text, in their own colours if `paint` is set.
std::string ShowCards(absl::Span<const Card> cards, bool paint);

// An event in words, to follow its seat's name: "plays R5". An event with no
// seat is a whole clause.
std::string Narrate(const Event& event, bool paint = false);

// The same, with the reason for a ruling, which every seat may know. Call it as
// the event happens at `table`.
std::string Narrate(const Table& table, const Event& event, bool paint = false);

}  // namespace unoref
