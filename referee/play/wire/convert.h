// The rules' types to and from those of the agent protocol.
#pragma once

#include "absl/status/statusor.h"
#include "referee/game/rules/event.h"
#include "referee/game/rules/view.h"
#include "unoref/agent/v1/agent.pb.h"

namespace unoref {

namespace wire = ::unoref::agent::v1;

// Each fills a message that is clear.
void ToWire(const Options& options, wire::Rules& out);
void ToWire(const Action& action, wire::Action& out);
void ToWire(const Event& event, wire::Event& out);

// Takes any message at all: a malformed one is an unreadable action.
Action FromWire(const wire::Action& action);

// A View with the facts that it borrows.
struct OwnedView {
  View view() const { return {board, hand, seat, drawn}; }

  Board board;
  Hand hand;
  Seat seat = 0;
  Card drawn;
};

// Fails for a request that no round could have led to.
absl::StatusOr<OwnedView> FromWire(const wire::DecideRequest& request);

}  // namespace unoref
