#pragma once

#include "absl/functional/function_ref.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

// Measures each seat's luck in a run's first so many finished matches, and
// visits them in order, on the caller's thread.
absl::Status ForEachMatchLuck(
    const Folder& folder, const Plan& plan, int matches, int threads,
    absl::FunctionRef<void(const MatchResult&, const PerSeat<double>& luck)>
        visit);

}  // namespace unoref
