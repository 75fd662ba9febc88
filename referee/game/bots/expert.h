// What `builtin:expert` shares with its training.

#pragma once

#include "absl/functional/function_ref.h"
#include "referee/game/bots/neural_network.h"
#include "referee/game/rules/view.h"

namespace unoref {

// Visits the answers that it weighs, outside a window: those of at most one
// card, and each play of all the cards of a rank.
void ForEachCandidate(const View& view,
                      absl::FunctionRef<void(const Action&)> visit);

// The candidate that `policy` scores highest.
Action BestAnswer(const NeuralNetwork& policy, const View& view);

}  // namespace unoref
