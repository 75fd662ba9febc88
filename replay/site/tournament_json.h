#pragma once

#include "replay/results/results.h"
#include "replay/transcript/json.h"
namespace unoref {

// The tournament's route (docs/routes.md), but for its id and title. A run that
// is still loading has no `standings`.
Json TournamentJson(const Plan& plan, const Report& report);

}  // namespace unoref
