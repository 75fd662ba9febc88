#pragma once

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/tournament.h"

namespace unoref {

void PrintDryRun(const Tournament& tournament, bool json);

// What `run` and `compare` do with their header: check it, build the agents,
// make the run folder, play, and print the summary.
absl::StatusOr<int> Launch(stored::Header header, const Arguments& arguments);

}  // namespace unoref
