// The vector, the mask and the actions' numbers of `unoref.learning`.
// docs/training.md lists them, and they never change.
#pragma once

#include <cstdint>

#include "referee/game/rules/match.h"

namespace unoref::engine {

inline constexpr int kPassNumber = 65;

// Writes UNOREF_VECTOR_SIZE numbers.
void WriteVector(const Match& match, Seat seat, float* vector);

// Of an action that is legal, and so well formed.
int NumberOf(const Action& action);

// The action need not be legal. It calls UNO where that is due.
Action ActionOf(int number, const View& view);

}  // namespace unoref::engine
