// The built-in bots. Each is a pure function of its seat's view and the
// decision's seed, so it plays the same inside the referee and over gRPC.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "referee/game/rules/view.h"

namespace unoref {

// A bot inside the referee is not timed, so it must count work, not time.
using BuiltinBot = Action (*)(const View& view, uint32_t seed);

// Follows rules of thumb: keep the longest colour, shed points, save the black
// cards, and hinder a seat that is about to go out.
Action Careful(const View& view, uint32_t seed);

// Guesses the hidden cards many times, plays each answer out with `Careful`,
// and takes the best. Its budget is a number of simulated decisions.
Action Search(const View& view, uint32_t seed);

// Scores each answer with a small neural network, in integers, and takes the
// best. `./dev train` makes its weights.
Action Expert(const View& view, uint32_t seed);

// The others decide in less time than it takes to hand a table to another
// thread.
inline bool ThinksLong(BuiltinBot bot) { return bot == Search; }

// "random", "careful", "search" or "expert".
absl::StatusOr<BuiltinBot> FindBot(absl::string_view name);

}  // namespace unoref
