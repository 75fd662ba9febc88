// What a run folder remembers of its agents' folders. The header has one hash
// for each. Beside the log is the list that the hash is of, to name a change.
#ifndef REFEREE_CLI_AGENT_FILES_H_
#define REFEREE_CLI_AGENT_FILES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "referee/log/run_file.h"
#include "referee/transport/spec.h"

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

#endif  // REFEREE_CLI_AGENT_FILES_H_
