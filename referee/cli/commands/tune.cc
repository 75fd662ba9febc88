#include <set>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/tuning/tuning.h"
#include "referee/play/tournament/plan.h"

namespace unoref {
namespace {

absl::StatusOr<int> Tune(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int seats,
                   arguments.Int("seats", kMinSeats, kMaxSeats, 2));
  ASSIGN_OR_RETURN(const int matches,
                   arguments.Int("matches", 1, kMaxMatches, 100'000));
  ASSIGN_OR_RETURN(std::vector<Value> agents,
                   FillSeats(arguments, "against", seats - 1, "opponent"));
  agents.push_back(*arguments.Find("spec"));
  ASSIGN_OR_RETURN(RunSettings settings, ReadRunSettings(arguments, agents));
  settings.schedule.set_seats(seats);
  return LaunchTuning(MakeHeader(settings), matches, arguments);
}

}  // namespace

Command TuneCommand() {
  using enum Flag::Type;
  std::vector<Flag> flags = {
      {"spec", kOperand, "SPEC",
       "A bot's folder, whose agent.toml gives ranges. FOLDER,NAME=VALUE keeps "
       "one parameter still"},
      {"against", kList, "SPEC",
       "The bot in the other seats; or repeat it for each", "builtin:careful"},
      {"seats", kNumber, "N", "The seats at a table, from 2 to 10", "2"},
      {"matches", kNumber, "N",
       "The matches in all, of which a fifth confirm the result", "100000"},
  };
  const std::set<std::string> unwanted = {"secret-file", "beacon", "debug",
                                          "keep-going"};
  for (const Flag& flag : PlayFlags()) {
    if (!unwanted.contains(flag.name)) flags.push_back(flag);
  }
  return {"tune", "Search for a bot's best parameters, and confirm the gain",
          flags, Tune};
}

}  // namespace unoref
