// Wires a run together: agents, drivers on their threads, the log and the
// progress bar.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "referee/agents/source/spec.h"
#include "referee/cli/local/machine_use.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/tournament/run.h"

namespace unoref {

// Plays until the run is complete. InvalidArgument means that no match has
// begun, as when one of the first agents does not start. Ctrl-C is Cancelled.
// After that or a failure of the machine, the error says to resume `resumable`,
// which is the folder or the tuning that it is part of. A run with a person
// needs their `person`.
absl::Status Play(DiskFolder& folder, RunState& state,
                  const std::vector<Spec>& specs, const MachineUse& use,
                  const std::string& resumable, Person* person = nullptr);

// Whether Ctrl-C has come since `Play` was first called.
bool Interrupted();

}  // namespace unoref
