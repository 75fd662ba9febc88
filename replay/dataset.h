#ifndef REPLAY_DATASET_H_
#define REPLAY_DATASET_H_

#include <ostream>
#include <set>

#include "absl/status/status.h"
#include "referee/log/folder.h"
#include "referee/tournament/plan.h"

namespace unoref {

// Writes a JSON line for each decision of these agents in the finished matches
// (docs/training.md).
absl::Status WriteDataset(const Folder& folder, const Plan& plan,
                          const std::set<int>& agents, std::ostream& out);

}  // namespace unoref

#endif  // REPLAY_DATASET_H_
