// Wires a run together: agents, drivers on their threads, the log and the
// progress bar.
#ifndef REFEREE_CLI_PLAY_H_
#define REFEREE_CLI_PLAY_H_

#include <vector>

#include "absl/status/status.h"
#include "referee/log/disk_folder.h"
#include "referee/tournament/run.h"
#include "referee/transport/spec.h"

namespace unoref {

// Plays until the run is complete. An agent that does not start is
// InvalidArgument, and then no match has begun. Ctrl-C is Cancelled. After that
// or a failure of the machine, the error says how to resume.
absl::Status Play(DiskFolder& folder, RunState& state,
                  const std::vector<Spec>& specs, int concurrency);

}  // namespace unoref

#endif  // REFEREE_CLI_PLAY_H_
