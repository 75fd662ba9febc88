#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"
#include "replay/results/summary_text.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> PrintLadder(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  api::GetLadderRequest request;
  request.set_contest(arguments.Text("contest"));
  ASSIGN_OR_RETURN(const auto ladder,
                   client->Call<api::GetLadderResponse>(request));
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(ladder)) << "\n";
    return kDone;
  }
  std::vector<std::vector<std::string>> rows = {
      {"Rank", "Agent", "Owner", "Elo", "95% interval", "Matches", "Wins"}};
  for (const api::Rung& rung : ladder.standings()) {
    const bool rated = rung.matches() > 0;
    rows.push_back(
        {absl::StrCat(rung.rank()), rung.spec(),
         rung.has_team() ? rung.team() : rung.owner(),
         rated ? Elo(rung.rating()) : "-",
         rated ? EloInterval(rung.rating_low(), rung.rating_high()) : "-",
         WithCommas(rung.matches()), WithCommas(rung.wins())});
  }
  PrintTable("rllrrrr", rows);
  if (ladder.seats() > 0)
    std::cout << "\nRules: " << Printable(ladder.rules()) << ", at "
              << ladder.seats() << " seats\n";
  if (!ladder.playing())
    std::cerr
        << (arguments.Has("contest")
                ? "This ladder is not being played.\n"
                : "This server plays no ladder; that needs serve --ladder.\n");
  return kDone;
}

}  // namespace

Command LadderCommand() {
  return {"ladder",
          "Print the standings of a server's ladder",
          {{"contest", Flag::Type::kText, "NAME",
            "The contest whose ladder to print", "the server's own"},
           ServerFlag(),
           JsonFlag()},
          PrintLadder};
}

}  // namespace unoref
