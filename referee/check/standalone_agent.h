// Puts decisions to one agent outside a tournament, and waits for its answers.
// The agent is started, told and timed just as in a run.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "referee/agents/transport/agent_launcher.h"
#include "referee/play/match/agent_supervisor.h"

namespace unoref {

class StandaloneAgent final : private AgentSupervisor::Owner {
 public:
  // The agent's seat in one match.
  struct Place {
    const Table* table = nullptr;
    Seat seat = 0;
    EventCursor cursor = {};
    Reply reply = {};  // To the last decision.
  };

  // An agent that does not come up is InvalidArgument. `setup` must outlive
  // the agent, and be that of every table.
  static absl::StatusOr<std::unique_ptr<StandaloneAgent>> Start(
      const Endpoint& endpoint, const Setup& setup, const Timing& timing,
      CoreClaim* claim = nullptr);
  ~StandaloneAgent() override;

  // Asks at all the places at once. An agent that is retired forfeits.
  absl::Status AskAt(absl::Span<Place* const> places);
  void TellEnding(Place& place);

  int PeakMebibytes() const { return launcher_.PeakMebibytes(); }

 private:
  StandaloneAgent(AgentLauncher launcher, const Setup& setup,
                  const Timing& timing, CoreClaim* claim);

  const Table& table(Ask ask) override { return *places_[ask.table]->table; }
  EventCursor& cursor(Ask ask) override;
  Reply& Settle(Ask ask) override;
  // The replies' notes tell the same.
  void Notice(AgentNotice /*notice*/) override {}

  const SteadyClock clock_;
  const AgentLauncher launcher_;
  AgentSet agents_;  // Of one.
  std::vector<Place*> places_;
  size_t awaited_ = 0;
};

}  // namespace unoref
