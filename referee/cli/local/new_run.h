#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/tournament.h"

namespace unoref {

void PrintDryRun(const Tournament& tournament, bool json);

// The path of a folder that is new or empty, or "" without the flag.
absl::StatusOr<std::string> ReadOutFlag(const Arguments& arguments);

// What `run` and `compare` do with their header: check it, build the agents,
// make the run folder, play, and print the summary.
absl::StatusOr<int> Launch(stored::Header header, const Arguments& arguments);

}  // namespace unoref
