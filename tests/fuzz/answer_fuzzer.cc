// The input is a PlayResponse whose answers go, in turn, into a `party` match,
// whose log must then replay. It is also a DecideRequest for the built-in bots.
#include "referee/game/bots/bots.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"
#include "replay/audit/match_replay.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

void PlayAnswers(const wire::PlayResponse& response) {
  static const auto kPlan = *Plan::Make(Contest{
      .options = *Preset("party"), .agents = 3, .seats = 3, .fault_limit = 50}
                                            .ToHeader());
  Table table(kPlan->setup, {1, 1, {0, 1, 2}});
  for (const wire::DecideResponse& answer : response.answers()) {
    // The id says how many good moves come first, to reach other prompts.
    for (int good = static_cast<int>(answer.id() % 32);
         good >= 0 && !table.match().over(); --good) {
      const Seat seat = table.match().asked().first();
      const bool own = good == 0 && !table.match().forfeited().contains(seat);
      table.Apply(
          {{seat, own ? FromWire(answer.action()) : table.StandIn(seat)}});
      if (table.match().needs_deal()) table.Deal();
    }
    ParseAction(answer.note());
    Printable(answer.note());
  }
  FragileFolder folder;
  folder[SegmentName(0)] = table.TakeFrame();
  if (!ReplayMatch(folder, *kPlan, 1).ok()) std::abort();
}

void AskBots(const wire::DecideRequest& request) {
  const absl::StatusOr<OwnedView> view = FromWire(request);
  if (!view.ok()) return;
  for (const auto bot : {RandomAction, Careful, Search, Expert})
    bot(view->view(), request.seed());
}

}  // namespace
}  // namespace unoref

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  google::protobuf::SetLogHandler(nullptr);
  const std::string bytes(data, size);
  unoref::wire::PlayResponse response;
  if (response.ParseFromString(bytes)) unoref::PlayAnswers(response);
  unoref::wire::DecideRequest request;
  if (request.ParseFromString(bytes)) unoref::AskBots(request);
  return 0;
}
