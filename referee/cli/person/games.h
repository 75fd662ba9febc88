// What `play` does with its header, and `resume` with a person's run: serve the
// table, play the game, review it, and begin another for as long as they ask.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/tournament/run.h"

namespace unoref {

// Where the table is served.
std::vector<Flag> GameAddressFlags();

absl::StatusOr<int> BeginGames(const stored::Header& header,
                               const Arguments& arguments);

absl::StatusOr<int> ResumeGames(DiskFolder& folder, RunState& state,
                                const std::vector<Spec>& specs,
                                const Arguments& arguments);

}  // namespace unoref
