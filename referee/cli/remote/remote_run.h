#pragma once

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/log/run_file.h"

namespace unoref {

// docs/submitting.md has the rule.
bool IsForServer(const Arguments& arguments);

// Has the server play a header that has no agents yet, follows its progress,
// and prints the summary.
absl::StatusOr<int> RunOnServer(const stored::Header& header,
                                const Arguments& arguments);

}  // namespace unoref
