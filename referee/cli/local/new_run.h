#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/cli/flags/arguments.h"
#include "referee/cli/local/run_folder.h"
#include "referee/play/tournament/tournament.h"

namespace unoref {

void PrintDryRun(const Tournament& tournament, bool json);

// The path of a folder that is new or empty, or "" without the flag.
absl::StatusOr<std::string> ReadOutFlag(const Arguments& arguments);

// Names the flags that have no effect on the header's agents.
void SayUnusedByAgents(const stored::Header& header,
                       const Arguments& arguments);

// A run that is ready to play.
struct NewRun {
  // Builds the agents, makes the folder, and says what is to be played.
  static absl::StatusOr<NewRun> Make(stored::Header header,
                                     const std::string& path);

  std::vector<Spec> specs;
  NewRunFolder made;
  RunState state;
};

// What `run` and `compare` do with their header: check it, build the agents,
// make the run folder, play, and print the summary.
absl::StatusOr<int> Launch(stored::Header header, const Arguments& arguments);

}  // namespace unoref
