// What a run folder remembers of its agents' folders. The header has one hash
// for each. Beside the log is the list that the hash is of, to name a change.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "referee/agents/source/spec.h"
#include "referee/play/log/run_file.h"

namespace unoref {

// Sets each folder's `files`. Call it after all the builds, since two agents
// may share a folder.
absl::Status HashAgents(std::vector<Spec>& specs);

absl::Status SaveFileLists(const std::string& run_folder,
                           const stored::Header& header,
                           const std::vector<Spec>& specs);

// Refuses any agent whose folder is not as it was when the run began.
absl::Status CheckUnchanged(const std::string& run_folder,
                            const stored::Header& header,
                            const std::vector<Spec>& specs);

}  // namespace unoref
