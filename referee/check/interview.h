// Puts decisions to one agent outside a tournament, and waits for its answers.
// The agent is started, told and timed just as in a run.
#ifndef REFEREE_CHECK_INTERVIEW_H_
#define REFEREE_CHECK_INTERVIEW_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "referee/match/line.h"
#include "referee/transport/switchboard.h"

namespace unoref {

class Interview final : private Line::Owner {
 public:
  // The agent's seat in one match.
  struct Place {
    const Table* table = nullptr;
    Seat seat = 0;
    Briefing briefing = {};
    Reply reply = {};  // To the last decision.
  };

  // An agent that does not come up is InvalidArgument. `setup` must outlive
  // the interview, and be that of every table.
  static absl::StatusOr<std::unique_ptr<Interview>> Start(
      const Endpoint& endpoint, const Setup& setup, const Timing& timing);
  ~Interview() override;

  // Asks at all the places at once. An agent that is retired forfeits.
  absl::Status AskAt(absl::Span<Place* const> places);
  void TellEnding(Place& place);

 private:
  Interview(BuiltinBot bot, const Timing& timing);

  absl::Status Listen();

  const Table& table(Ask ask) override { return *places_[ask.table]->table; }
  Briefing& briefing(Ask ask) override;
  Reply& Settle(Ask ask) override;
  // The replies' notes tell the same.
  void Notice(AgentNotice /*notice*/) override {}

  const BuiltinBot bot_;
  const SteadyClock real_clock_;
  FairClock clock_;
  std::unique_ptr<Switchboard> network_;
  std::optional<Line> line_;
  std::vector<Place*> places_;
  size_t awaited_ = 0;
};

}  // namespace unoref

#endif  // REFEREE_CHECK_INTERVIEW_H_
