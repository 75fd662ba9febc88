#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> List(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const auto tournaments,
                   CallForAll<api::ListTournamentsResponse>(
                       *client, api::ListTournamentsRequest()));
  ASSIGN_OR_RETURN(const auto agents, CallForAll<api::ListAgentsResponse>(
                                          *client, api::ListAgentsRequest()));
  if (arguments.Switch("json")) {
    std::cout << Dump({{"tournaments", ToJson(tournaments)["tournaments"]},
                       {"agents", ToJson(agents)["agents"]}})
              << "\n";
    return kDone;
  }
  std::vector<std::vector<std::string>> rows = {
      {"ID", "State", "Matches", "Owner", "Tournament"}};
  for (const api::Tournament& about : tournaments.tournaments()) {
    const bool whole = about.finished() == about.size();
    rows.push_back({about.id(),
                    about.queue_place() > 0
                        ? absl::StrCat("waiting (", about.queue_place(), ")")
                        : ToJson(about)["state"].get<std::string>(),
                    (whole ? "" : WithCommas(about.finished()) + " of ") +
                        WithCommas(about.size()),
                    about.owner(), about.title()});
  }
  PrintTable("rlrll", rows);
  rows = {{"Agent", "Owner", "Since"}};
  for (const api::Version& version : agents.agents()) {
    rows.push_back({absl::StrCat(version.name(), "@", version.version()),
                    version.owner(), version.created(),
                    !version.lent()       ? version.set_aside()
                    : version.available() ? "connected"
                                          : "not connected"});
  }
  std::cout << "\n";
  PrintTable("llll", rows);
  return kDone;
}

}  // namespace

Command ListCommand() {
  return {"list",
          "List a server's tournaments and agents",
          {ServerFlag(), JsonFlag()},
          List};
}

}  // namespace unoref
