// From `[NAME=]SPEC` to agents that are named, built and ready to start.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

// Checks each SPEC, and gives its agent a name of its own.
absl::StatusOr<AgentList> ReadAgents(const std::vector<Value>& values);

// Reads the SPECs of a header, with the agents' names as their stems. Where the
// folder that one started from is gone, as on another machine, it starts from
// the current one.
absl::StatusOr<std::vector<Spec>> ReadSpecs(const stored::Header& header);

// Runs the `build` of each folder that has one, unless it is unchanged. First
// it tries the sandbox, if any agent needs one.
absl::Status BuildAgents(const std::vector<Spec>& specs);

// For one agent outside a run: the first two steps, and all three.
absl::StatusOr<Spec> ReadAgent(const Value& value, bool sandbox,
                               const Resources& resources);
absl::StatusOr<Spec> PrepareAgent(const Value& value, bool sandbox,
                                  const Resources& resources = {});

// "bot" for the folder bot, and for bot.tar.gz.
std::string UploadStem(const std::string& path);

// A folder or an archive, as it goes to a server. It says what it leaves out.
absl::StatusOr<std::string> PackAgent(const std::string& path, int mebibytes);

// One [NAME=]SPEC for each of so many seats, from a flag that is given once for
// all, once for each, or never for builtin:careful. Names are `stem`-1 and so
// on.
absl::StatusOr<std::vector<Value>> FillSeats(const Arguments& arguments,
                                             const std::string& flag, int seats,
                                             const std::string& stem);

// The number of each agent that an `--agent NAME` picks from a run.
absl::StatusOr<std::vector<int>> ReadAgentFlags(const Arguments& arguments,
                                                const Plan& plan);

}  // namespace unoref
