#include "referee/check/interview.h"

#include <algorithm>

#include "referee/status.h"

namespace unoref {

absl::StatusOr<std::unique_ptr<Interview>> Interview::Start(
    const Endpoint& endpoint, const Setup& setup, const Timing& timing) {
  std::unique_ptr<Interview> interview(
      new Interview(endpoint.spec.bot, timing));
  if (endpoint.spec.bot != nullptr) return interview;
  ASSIGN_OR_RETURN(interview->network_, Switchboard::Make({endpoint}));
  const Line& line = interview->line_.emplace(
      0, setup, timing, FirstId(), *interview->network_, interview->clock_,
      static_cast<Owner&>(*interview));
  while (line.starting()) RETURN_IF_ERROR(interview->Listen());
  if (!line.start_failure()) return interview;
  return BadInput("agent ", endpoint.spec.stem, " did not start: it ",
                  *line.start_failure(), interview->network_->Evidence(0));
}

Interview::Interview(BuiltinBot bot, const Timing& timing)
    : bot_(bot), clock_(real_clock_, timing.move_time) {}

Interview::~Interview() {
  if (line_ && awaited_ == 0) line_->Flush();
}

absl::Status Interview::AskAt(absl::Span<Place* const> places) {
  places_.assign(places.begin(), places.end());
  for (int i = 0; i < std::ssize(places); ++i) {
    auto& [table, seat, briefing, reply] = *places[i];
    reply = {.action = {.kind = Action::Kind::kForfeit}, .note = ""};
    if (bot_ != nullptr) {
      reply.action = bot_(table->match().round().view(seat), table->seed(seat));
    } else if (!line_->retired()) {
      ++awaited_;
      line_->AskFor({i, seat});
    }
  }
  while (awaited_ > 0) {
    line_->Flush();
    RETURN_IF_ERROR(Listen());
  }
  return absl::OkStatus();
}

void Interview::TellEnding(Place& place) {
  places_ = {&place};
  if (line_) line_->TellEnding({0, place.seat});
}

absl::Status Interview::Listen() {
  const Duration now = clock_.Read();
  network_->Poll(std::clamp(line_->deadline(), now, now + clock_.tick()) - now);
  line_->Expire(now);
  return network_->status();
}

Briefing& Interview::briefing(Ask ask) {
  Briefing& briefing = places_[ask.table]->briefing;
  if (briefing.match_id == 0) briefing.match_id = line_->NewMatchId();
  return briefing;
}

Reply& Interview::Settle(Ask ask) {
  --awaited_;
  return places_[ask.table]->reply;
}

}  // namespace unoref
