#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/spec.h"
#include "referee/platform/system/process.h"

namespace unoref {

// An agent's process, and the two addresses that it may choose to serve on.
class StartedAgent {
 public:
  // An InvalidArgument is the agent's own failure, as a clause about it.
  static absl::StatusOr<StartedAgent> Start(const Spec& spec, int output_fd);

  // Empty until the agent listens.
  std::optional<Target> FindTarget();

  Process& process() { return sandbox_ ? sandbox_->process() : *process_; }
  // Null if it runs bare.
  Sandbox* sandbox() { return sandbox_.get(); }

 private:
  StartedAgent() = default;

  std::string socket_path_;
  ReservedPort port_;
  std::unique_ptr<Process> process_;
  std::unique_ptr<Sandbox> sandbox_;  // In place of all the above.
};

}  // namespace unoref
