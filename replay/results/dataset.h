#pragma once

#include <ostream>
#include <set>

#include "absl/status/status.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

// Writes a JSON line for each decision of these agents in the finished matches
// (docs/training.md).
absl::Status WriteDataset(const Folder& folder, const Plan& plan,
                          const std::set<int>& agents, std::ostream& out);

}  // namespace unoref
