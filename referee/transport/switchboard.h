// The real network: agents' processes, and gRPC connections to them.
#ifndef REFEREE_TRANSPORT_SWITCHBOARD_H_
#define REFEREE_TRANSPORT_SWITCHBOARD_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "referee/match/network.h"
#include "referee/transport/spec.h"

namespace unoref {

struct Endpoint {
  Spec spec;
  // For a started agent's output; empty for the terminal.
  std::string output_path;
};

// Its destructor lets the agents hear their last endings, then stops them.
class Switchboard : public Network {
 public:
  static std::unique_ptr<Switchboard> Make(std::vector<Endpoint> endpoints);

  // The end of an agent's output, or why it cannot be dialled, as indented
  // lines that each begin with a line break.
  virtual std::string Evidence(int agent) const = 0;

  // Set when the referee's own machine kept it from starting an agent. The run
  // must then stop, since no bot may lose by that.
  virtual const absl::Status& status() const = 0;
};

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_SWITCHBOARD_H_
