// The messages of agent.proto, as bytes. Only their field numbers come from the
// generated code, which this library must not link.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agents_sdk/engine/game.h"
#include "agents_sdk/engine/position.h"

namespace unoref::engine {

// A seat must be due for these two.
std::string WriteDecision(const Game& game);
std::string WriteAnswer(const Game& game, const Action& action);
// A DecideRequest with only `legal`.
std::string WriteAnswers(const Game& game, absl::Span<const Action> actions);

std::string WriteView(const Game& game, Seat seat);
// kNoSeat sees every card.
std::string WriteEnding(const Game& game, Seat seat, int first_event);

// These fail for an unknown kind, colour or card. Fields that do not fit the
// kind make an unreadable action, as in the referee.
absl::StatusOr<Action> ReadAnswer(absl::string_view bytes);
absl::StatusOr<std::vector<Action>> ReadAnswers(absl::string_view bytes);

// Fails for a request that no round could have led to.
absl::StatusOr<Position> ReadDecision(absl::string_view bytes);

}  // namespace unoref::engine
