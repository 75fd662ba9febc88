#ifndef REPLAY_DATASET_H_
#define REPLAY_DATASET_H_

#include <optional>
#include <ostream>

#include "absl/status/status.h"
#include "referee/log/folder.h"
#include "referee/tournament/plan.h"

namespace unoref {

// Writes a JSON line for each decision in the finished matches, or for each of
// one agent's (docs/training.md).
absl::Status WriteDataset(const Folder& folder, const Plan& plan,
                          std::optional<int> agent, std::ostream& out);

}  // namespace unoref

#endif  // REPLAY_DATASET_H_
