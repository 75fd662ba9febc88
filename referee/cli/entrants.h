// From `[NAME=]SPEC` to agents that are named, built and ready to start.
#ifndef REFEREE_CLI_ENTRANTS_H_
#define REFEREE_CLI_ENTRANTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/arguments.h"
#include "referee/tournament/plan.h"
#include "referee/transport/spec.h"

namespace unoref {

// Checks each SPEC, and adds its agent to the header under a name of its own.
absl::Status AddAgents(const std::vector<Value>& values,
                       stored::Header& header);

// Reads the SPECs of a header, with the agents' names as their stems. Where the
// folder that one started from is gone, as on another machine, it starts from
// the current one.
absl::StatusOr<std::vector<Spec>> ReadSpecs(const stored::Header& header);

// Runs the `build` of each folder that has one, unless it is unchanged. First
// it tries the sandbox, if any agent needs one.
absl::Status BuildAgents(const std::vector<Spec>& specs);

// For one agent outside a run: the first two steps, and all three.
absl::StatusOr<Spec> ReadAgent(const Value& value, bool sandbox);
absl::StatusOr<Spec> PrepareAgent(const Value& value, bool sandbox);

// A folder or an archive, as it goes to a server. It says what it leaves out.
absl::StatusOr<std::string> PackAgent(const std::string& path);

// The number of each agent that an `--agent NAME` picks from a run.
absl::StatusOr<std::vector<int>> ReadAgentFlags(const Arguments& arguments,
                                                const Plan& plan);

}  // namespace unoref

#endif  // REFEREE_CLI_ENTRANTS_H_
