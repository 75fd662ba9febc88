#include "referee/check/standalone_agent.h"

#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<std::unique_ptr<StandaloneAgent>> StandaloneAgent::Start(
    const Endpoint& endpoint, const Setup& setup, const Timing& timing,
    CoreClaim* claim) {
  ASSIGN_OR_RETURN(AgentLauncher launcher,
                   AgentLauncher::Make({endpoint}, claim));
  std::unique_ptr<StandaloneAgent> agent(
      new StandaloneAgent(std::move(launcher), setup, timing, claim));
  RETURN_IF_ERROR(agent->launcher_.AwaitStart(agent->agents_));
  RETURN_IF_ERROR(agent->launcher_.CheckStarted(agent->agents_, 0));
  return agent;
}

StandaloneAgent::StandaloneAgent(AgentLauncher launcher, const Setup& setup,
                                 const Timing& timing, CoreClaim* claim)
    : launcher_(std::move(launcher)),
      agents_(setup, {launcher_.entrants(), timing, claim}, clock_,
              launcher_.network(), *this) {}

StandaloneAgent::~StandaloneAgent() {
  if (awaited_ == 0) agents_.Flush();
}

absl::Status StandaloneAgent::AskAt(absl::Span<Place* const> places) {
  places_.assign(places.begin(), places.end());
  for (int i = 0; i < std::ssize(places); ++i) {
    auto& [table, seat, cursor, reply] = *places[i];
    reply = {.action = {.kind = Action::Kind::kForfeit}, .note = ""};
    if (const BuiltinBot bot = agents_.bot(0)) {
      reply.action = bot(table->match().round().view(seat), table->seed(seat));
    } else if (!agents_.supervisor(0)->retired()) {
      ++awaited_;
      agents_.AskFor(0, {i, seat});
    }
  }
  while (awaited_ > 0) {
    agents_.Flush();
    agents_.Listen();
    RETURN_IF_ERROR(launcher_.status());
  }
  return absl::OkStatus();
}

void StandaloneAgent::TellEnding(Place& place) {
  places_ = {&place};
  if (auto* supervisor = agents_.supervisor(0))
    supervisor->TellEnding({0, place.seat});
}

EventCursor& StandaloneAgent::cursor(Ask ask) {
  EventCursor& cursor = places_[ask.table]->cursor;
  if (cursor.match_id == 0)
    cursor.match_id = agents_.supervisor(0)->NewMatchId();
  return cursor;
}

Reply& StandaloneAgent::Settle(Ask ask) {
  --awaited_;
  return places_[ask.table]->reply;
}

}  // namespace unoref
