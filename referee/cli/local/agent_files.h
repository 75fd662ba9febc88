// What a run folder remembers of its agents' folders. The header has one hash
// for each. Beside the log is the list that the hash is of, to name a change.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/play/log/run_file.h"

namespace unoref {

// For a new run: builds its agents, and puts their folders' hashes in its
// header.
absl::StatusOr<std::vector<Spec>> PrepareNewAgents(stored::Header& header);

// For a run that goes on: builds its agents, after CheckUnchanged.
absl::StatusOr<std::vector<Spec>> PrepareSameAgents(
    const std::string& run_folder, const stored::Header& header);

absl::Status SaveFileLists(const std::string& run_folder,
                           const stored::Header& header,
                           const std::vector<Spec>& specs);

// Refuses any agent whose folder is not as it was when the run began. A
// revision needs no check, since git has put it back.
absl::Status CheckUnchanged(const std::string& run_folder,
                            const stored::Header& header,
                            const std::vector<Spec>& specs);

}  // namespace unoref
