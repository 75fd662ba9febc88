#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/text/display.h"
#include "replay/audit/finished_matches.h"
#include "replay/results/results.h"
#include "replay/site/selection.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

using enum Flag::Type;

// "careful 512 (seat 1), mybot 340 (seat 0, 2 faults)"
std::string OrderOfFinish(const Plan& plan, const MatchResult& result) {
  std::vector<Seat> seats;
  for (const Seat seat : AllSeats(result.fixture.agents.size())) {
    seats.push_back(seat);
  }
  std::ranges::stable_sort(seats, {},
                           [&](Seat s) { return result.seats[s].rank; });
  return absl::StrJoin(seats, ", ", [&](std::string* out, Seat seat) {
    const SeatResult& own = result.seats[seat];
    const int faults = own.illegal + own.timeouts;
    absl::StrAppend(out, plan.name(result.fixture.agents[seat]), " ", own.score,
                    " (seat ", seat,
                    faults > 0 ? ", " + Count(faults, "fault") : "",
                    own.forfeited ? ", forfeited)" : ")");
  });
}

absl::StatusOr<int> ListMatches(const Arguments& arguments) {
  if (arguments.Switch("lost") && !arguments.Has("agent")) {
    return BadInput("--lost needs --agent NAME, to say who lost");
  }
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(arguments.Text("folder")));
  Selection selection = {.lost = arguments.Switch("lost"),
                         .faults = arguments.Switch("faults")};
  ASSIGN_OR_RETURN(const auto agents, ReadAgentFlags(arguments, run.plan()));
  for (const int agent : agents)
    selection.agents.push_back(run.plan().name(agent));
  const auto admits = selection.For(run.plan());
  const bool json = arguments.Switch("json");
  int listed = 0;
  int first = 0;
  const auto list = [&](const MatchResult& result, const MatchFrames&) {
    if (!admits(result)) return absl::OkStatus();
    if (listed == 0) first = result.fixture.match;
    if (json) {
      std::cout << (listed > 0 ? "," : "")
                << Dump(ToJson(ToMessage(run.plan(), result)));
    } else {
      std::cout << (listed > 0 ? "" : "  Match  Rounds  From first to last\n")
                << absl::StrFormat("%7d  %6d  %s\n", result.fixture.match,
                                   result.rounds,
                                   OrderOfFinish(run.plan(), result));
    }
    ++listed;
    return absl::OkStatus();
  };
  if (json) std::cout << R"({"matches":[)";
  RETURN_IF_ERROR(At(run.folder->path(),
                     ForEachFinishedMatch(*run.folder, run.plan(), list)));
  if (json) {
    std::cout << "]}\n";
  } else if (listed == 0) {
    std::cerr << "No finished match fits.\n";
  } else {
    std::cerr << Count(listed, "match") << ". To see the first: unoref replay "
              << Printable(ShellWord(run.folder->path())) << " --match "
              << first;
    if (!agents.empty()) std::cerr << " --agent " << selection.agents[0];
    std::cerr << "\n";
  }
  return kDone;
}

}  // namespace

Command MatchesCommand() {
  return {
      "matches",
      "List a run's matches, to find the one to look at",
      {RunFolderOperand(),
       {"agent", kList, "NAME",
        "The agent whose matches to list; repeat it to name opponents", "all"},
       {"lost", kSwitch, "", "List only those that the agent lost"},
       {"faults", kSwitch, "",
        "List only those with a fault or a forfeit, by the agent if one is "
        "given"},
       JsonFlag()},
      ListMatches};
}

}  // namespace unoref
