// Cards and answers as text: `R5`, `W+4`, `play W:G uno`. Reading ignores
// letter case.
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "referee/game/rules/action.h"
#include "referee/game/rules/event.h"

namespace unoref {

std::string ToText(Card card);
std::string ToText(absl::Span<const Card> cards);
std::string ToText(Colour colour);
std::string ToText(Prompt prompt);
std::string ToText(const Action& action);
std::string ToText(Event::Kind kind);
std::string ToText(DrawReason reason);

// What the seat did wrong, as a clause.
std::string ToText(Fault fault);

std::optional<Colour> ParseColour(absl::string_view text);
absl::StatusOr<Pile> ParseCards(absl::string_view text);

// Always well formed: what cannot be read is Action::Kind::kUnreadable.
Action ParseAction(absl::string_view text);

}  // namespace unoref
