// The flags for how much of this machine a local run takes. They change no
// result, so `resume` has them too.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/lineup.h"

namespace unoref {

struct MachineUse {
  int concurrency = 0;  // For these two, 0 leaves the choice to the referee.
  int drivers = 0;
  Lineup::Budget budget;
};

std::vector<Flag> MachineUseFlags();

absl::StatusOr<MachineUse> ReadMachineUse(const Arguments& arguments);

}  // namespace unoref
