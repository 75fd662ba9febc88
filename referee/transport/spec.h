// A SPEC: what kind of agent it names, and how to reach it.
#ifndef REFEREE_TRANSPORT_SPEC_H_
#define REFEREE_TRANSPORT_SPEC_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/match/driver.h"

namespace unoref {

// Just one of `bot`, `command` and `target` is set.
struct Spec {
  std::string stem;  // What to name the agent after.

  BuiltinBot bot = nullptr;

  std::string command;
  std::string directory;  // Where `command` and `build` run.
  bool is_folder = false;
  std::string build;
  bool sandboxed = false;  // Both `command` and `build`.
  // Other agents' folders inside `directory`, and from it, that a sandbox
  // hides.
  std::set<std::string> hidden;

  std::string target;  // As gRPC dials it.
  bool tls = false;
};

// Relative paths and commands start from `directory`. A folder's agent.toml is
// read now.
absl::StatusOr<Spec> ParseSpec(absl::string_view text,
                               const std::string& directory);

// Sandboxes each agent that the referee starts, out of sight of the others.
void PutInSandboxes(std::vector<Spec>& specs);

// The gRPC target of a Unix socket.
std::string UnixTarget(absl::string_view path);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_SPEC_H_
