// A seat's decision, and the whole games that it could be part of.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agents_sdk/engine/game.h"
#include "referee/game/bots/knowledge.h"
#include "referee/game/bots/sampler.h"
#include "unoref/engine_c.h"

namespace unoref::engine {

// All that a DecideRequest tells.
struct Position {
  View view() const { return {board, hand, seat, drawn}; }

  Board board;
  Hand hand;
  Seat seat = 0;
  Card drawn;
  PerSeat<int> scores = {};
  SeatSet forfeited;
  int round = 1;
  int fault_limit = 0;
  std::optional<Knowledge> knowledge;
};

// In both, `sampler` is made from `position`.

Game SampleGame(const Position& position, const Sampler& sampler,
                uint64_t seed);

// Every answer meets the same samples, with the same chance afterwards.
std::vector<UnorefValue> ValueAnswers(const Position& position,
                                      const Sampler& sampler,
                                      absl::Span<const Action> answers,
                                      BuiltinBot bot, int playouts,
                                      uint64_t seed);

}  // namespace unoref::engine
