// The real network: agents' processes, and gRPC connections to them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/play/match/network.h"

namespace unoref {

struct Endpoint {
  Spec spec;
  // For a started agent's output; empty for the terminal.
  std::string output_path;
  bool retired = false;  // It is never started, and forfeits.
};

// Its destructor lets the agents hear their last endings, then stops them.
class ConnectionPool : public Network {
 public:
  static absl::StatusOr<std::unique_ptr<ConnectionPool>> Make(
      std::vector<Endpoint> endpoints);

  // The end of an agent's output, or why it cannot be dialled, as indented
  // lines that each begin with a line break.
  virtual std::string Diagnostics(int agent) const = 0;

  // The sum of the most memory that each sandboxed agent has been seen to use.
  virtual int PeakMebibytes() const = 0;

  // Set when the referee's own machine fails an agent, or one that must be
  // started again has changed. The run must then stop, before it plays what
  // was last heard.
  virtual const absl::Status& status() const = 0;
};

}  // namespace unoref
