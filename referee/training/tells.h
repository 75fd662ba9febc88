#pragma once

#include "absl/functional/function_ref.h"
#include "referee/game/bots/tell.h"

namespace unoref {

// Watches a bot play itself. After each choice, it nudges the table until
// the hands that another seat imagines hold as many of each kind of card as the
// real ones do.
Tell::Table LearnTells(absl::FunctionRef<Action(const View&)> bot, int rounds);

}  // namespace unoref
