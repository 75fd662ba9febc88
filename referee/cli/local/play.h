// Wires a run together: agents, drivers on their threads, the log and the
// progress bar.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "referee/agents/source/spec.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/tournament/run.h"

namespace unoref {

// Plays until the run is complete. An agent that does not start is
// InvalidArgument, and then no match has begun. Ctrl-C is Cancelled. After that
// or a failure of the machine, the error says how to resume.
absl::Status Play(DiskFolder& folder, RunState& state,
                  const std::vector<Spec>& specs, int concurrency);

}  // namespace unoref
