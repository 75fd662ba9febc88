// `unoref tune`. Its folder has a header and then a run for each step, so what
// it has learned is in their logs alone.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/cli/local/machine_use.h"
#include "referee/play/log/run_file.h"
namespace unoref {

// Both play to the end and print the result.

// Tunes the last agent of the header, against the others.
absl::StatusOr<int> LaunchTuning(stored::Header header, int matches,
                                 const Arguments& arguments);

// The caller holds the folder's lock.
absl::StatusOr<int> ResumeTuning(const std::string& folder,
                                 const stored::Header& header,
                                 const MachineUse& use,
                                 const Arguments& arguments);

}  // namespace unoref
