#ifndef REFEREE_TRANSPORT_STARTED_AGENT_H_
#define REFEREE_TRANSPORT_STARTED_AGENT_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "referee/transport/process.h"
#include "referee/transport/spec.h"

namespace unoref {

// An agent's process, and the two addresses that it may choose to serve on.
class StartedAgent {
 public:
  static absl::StatusOr<StartedAgent> Start(const Spec& spec, int output_fd);

  // The gRPC target, once the agent listens.
  std::optional<std::string> FindTarget() const;

  Process& process() { return *process_; }

 private:
  StartedAgent() = default;

  std::string socket_path_;
  int port_ = 0;
  Descriptor port_reservation_;
  std::unique_ptr<Process> process_;
};

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_STARTED_AGENT_H_
