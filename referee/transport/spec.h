// A SPEC: what kind of agent it names, and how to reach it.
#ifndef REFEREE_TRANSPORT_SPEC_H_
#define REFEREE_TRANSPORT_SPEC_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/match/driver.h"
#include "referee/sandbox/program.h"
#include "referee/system/sockets.h"
#include "referee/transport/content_hash.h"

namespace unoref {

// What to dial: an address, or else a socket that is connected.
struct Target {
  Address address = {};
  Descriptor socket = {};
};

// It has just one of a `command`, a `bot` and an `address`.
struct Spec : Program {
  std::string stem;  // What to name the agent after.
  BuiltinBot bot = nullptr;
  std::optional<Address> address;
  FileHashes files;  // Of a folder in a run: those that it must keep to.
};

// Relative paths and commands start from `directory`. A folder's agent.toml is
// read now. Text that is no kind of SPEC is NotFound.
absl::StatusOr<Spec> ParseSpec(absl::string_view text,
                               const std::string& directory);

// Sandboxes each agent that the referee starts, out of sight of the others.
void PutInSandboxes(std::vector<Spec>& specs);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_SPEC_H_
