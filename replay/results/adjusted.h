// Results with the luck of the cards taken out (docs/ratings.md).
#pragma once

#include "absl/functional/function_ref.h"
#include "referee/play/log/folder.h"
#include "replay/results/results.h"

namespace unoref {

// Fills in the report's `adjusted_` fields, from the matches that `tournament`
// has counted. `on_progress` is told how many have been taken up.
absl::Status AdjustForLuck(const Folder& folder, const Tournament& tournament,
                           int threads,
                           absl::FunctionRef<void(int matches)> on_progress,
                           Report& report);

}  // namespace unoref
