// A SPEC: what kind of agent it names, and how to reach it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/sandbox/program.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/source/content_hash.h"
#include "referee/agents/source/parameters.h"
#include "referee/game/bots/bots.h"
#include "referee/platform/system/sockets.h"

namespace unoref {

// It has just one of a `command`, a `bot` and an `address`.
struct Spec : Program {
  std::string stem;  // What to name the agent after.
  BuiltinBot bot = nullptr;
  std::optional<Address> address;
  bool stay_up = false;  // For the whole of a local run, however large.
  FileHashes files;      // Of a folder in a run: those that it must keep to.
  std::vector<BotParameter> parameters;
  std::string commit;  // If the folder is a copy of a git revision.
};

// Relative paths and commands start from `directory`. A folder's agent.toml is
// read now. Text that is no kind of SPEC is NotFound.
absl::StatusOr<Spec> ParseSpec(absl::string_view text,
                               const std::string& directory);

// What the operator gives to the bots that the referee starts.
struct Resources {
  // NotFound if it is sandboxed and asks for a runtime that is not here.
  // Outside a sandbox, it then has the user's own programs.
  absl::Status Provide(Program& program) const;

  Caps caps;                                    // 0 stands for the default.
  std::map<std::string, std::string> runtimes;  // Their folders, by name.
  int upload_mebibytes = kDefaultUploadMebibytes;
};

// Roughly as a shell splits it, to find the files that it names.
std::vector<std::string> CommandWords(absl::string_view command);

// Sandboxes each agent that the referee starts, out of sight of the others.
void PutInSandboxes(std::vector<Spec>& specs);

}  // namespace unoref
