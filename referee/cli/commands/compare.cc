#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/new_run.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/local/summary.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/plan.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<double> ParseElo(const std::string& text) {
  return ParseReal(text, -kMaxElo, kMaxElo);
}

absl::StatusOr<int> Compare(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int seats,
                   arguments.Int("seats", kMinSeats, kMaxSeats, 2));
  ASSIGN_OR_RETURN(std::vector<Value> agents,
                   FillSeats(arguments, "others", seats - 2, "other"));
  agents.insert(agents.begin(),
                {*arguments.Find("new"), *arguments.Find("old")});
  ASSIGN_OR_RETURN(RunSettings settings, ReadRunSettings(arguments, agents));
  ASSIGN_OR_RETURN(const int matches,
                   arguments.Int("matches", 1, kMaxMatches, 50'000));
  ASSIGN_OR_RETURN(const double elo0, arguments.Read("elo0", "0", ParseElo));
  ASSIGN_OR_RETURN(const double elo1, arguments.Read("elo1", "10", ParseElo));
  if (!arguments.Switch("paired")) {
    arguments.SayUnused("paired", "a comparison is always paired");
  }
  stored::Schedule& schedule = settings.schedule;
  schedule.set_seats(seats);
  schedule.set_matches(matches);
  schedule.set_paired(true);
  schedule.mutable_test()->set_elo0(elo0);
  schedule.mutable_test()->set_elo1(elo1);
  return Launch(MakeHeader(settings), arguments);
}

}  // namespace

Command CompareCommand() {
  std::vector<Flag> flags = {
      {"new", kOperand, "NEW", "The bot to test, as [NAME=]SPEC"},
      {"old", kOperand, "OLD", "The bot to beat, as [NAME=]SPEC"},
      {"elo0", kNumber, "ELO", "A lead that counts as not better", "0"},
      {"elo1", kNumber, "ELO", "A lead that counts as better", "10"},
      {"matches", kNumber, "N", "The most matches to play", "50000"},
      {"seats", kNumber, "N", "The seats at a table, from 2 to 10", "2"},
      {"others", kList, "SPEC",
       "The bot in the other seats; or repeat it for each", "builtin:careful"},
      {"paired", kSwitch, "", "Play each deal twice, as it does anyway"},
      AdjustLuckFlag(),
  };
  for (const Flag& flag : PlayFlags()) flags.push_back(flag);
  return {"compare", "Play paired deals until it is clear if NEW beats OLD",
          flags, Compare};
}

}  // namespace unoref
